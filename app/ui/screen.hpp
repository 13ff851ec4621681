#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/ui/actions/file_actions.hpp"
#include "app/ui/controls/toolbar.hpp"
#include "app/ui/panels/canvas.hpp"
#include "app/ui/panels/export_panel.hpp"
#include "app/ui/panels/gallery.hpp"
#include "app/ui/panels/outcome_panel.hpp"
#include "app/ui/panels/program_panel.hpp"
#include "app/ui/panels/ptx_panel.hpp"
#include "app/ui/panels/sidebar.hpp"
#include "app/ui/window.hpp"

namespace gridscope::ui {

/// Whether this frame took an event, or one is waiting for the next.
bool has_input();

/// All that is in the window. It needs a current OpenGL context and ImGui's.
class Screen {
 public:
  /// `pipeline` has been shown the opening's first scene. `wake` is called from another thread when there is something
  /// new to show.
  Screen(const Opening& opening, Pipeline& pipeline, std::function<void()> wake);

  /// Between ImGui's `NewFrame` and `Render`.
  void frame();

  /// Whether the next frame is wanted at once, or soon; if neither, only an event can change anything.
  bool animating() const {
    const bool canvas_hidden =
        workspace_.exporting || workspace_.browsing || (workspace_.program.shown && !presenting());
    return !canvas_hidden && canvas_.moving();
  }
  bool working() const {
    return !workspace_.results.settled || !pinned_settled_ || files_.working() || gallery_.working() ||
           program_panel_.working() || workspace_.program.to_run || is_typing() ||
           (workspace_.sweep && workspace_.sweep->playing()) || workspace_.next_step_at;
  }
  bool presenting() const { return workspace_.presenting; }
  /// See `Desktop::serve`.
  bool serve_desktop() { return files_.serve_desktop(); }
  void close() { files_.close(); }
  void drop(const char* file) { workspace_.to_open = file; }

  /// JSON: what is shown, and where the controls are.
  std::string state() const;

 private:
  /// Typing 2000 passes through 200, but the last good picture that the user meant is the one from before.
  void keep_picture_while_typing();
  /// Whether the last keystroke in the editor is so recent that the next belongs to the same change.
  bool is_typing() const;
  /// These two return the area of the picture.
  Box show_desk(const Box& whole);
  Box show_presenting(Box stage);
  void show_picture(Box stage, double inspector_room);
  void take_results();
  void follow_pinned();
  void ask_pipeline();
  std::optional<Focus> focus() const;

  Fonts fonts_;
  Painter painter_{fonts_};
  Widgets widgets_{painter_, fonts_, light_theme};
  Workspace workspace_;
  FileActions files_;
  ExportPanel export_panel_;
  Sidebar sidebar_;
  Toolbar toolbar_;
  PtxPanel ptx_panel_;
  OutcomePanel outcome_panel_;
  Gallery gallery_;
  ProgramPanel program_panel_;
  Canvas canvas_;
  Explanation explanation_;
  /// The line that the view last pointed to.
  int shown_line_ = 0;
  /// The last word on typographic characters in the source.
  std::string replaced_;
  std::shared_ptr<const FigureData> before_typing_;

  EngineChoice engine_;
  std::function<void()> wake_;
  Scene asked_for_;
  double settled_at_ = 0;
  Pipeline& pipeline_;
  std::optional<Scene> pinned_asked_for_;
  bool pinned_settled_ = true;
  std::optional<Pipeline> pinned_pipeline_;
};

}  // namespace gridscope::ui
