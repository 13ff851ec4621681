#pragma once

#include "app/ui/controls/toolbar.hpp"
#include "app/ui/gl/desktop.hpp"
#include "app/ui/panels/canvas.hpp"
#include "app/ui/panels/export_panel.hpp"
#include "app/ui/panels/gallery.hpp"
#include "app/ui/panels/outcome_panel.hpp"
#include "app/ui/panels/program_panel.hpp"
#include "app/ui/panels/ptx_panel.hpp"
#include "app/ui/sidebar/sidebar.hpp"
#include "app/ui/state/controller.hpp"

namespace gridscope::ui {

/// Returns whether this frame took an event, or one is waiting for the next frame.
bool has_input();

/// Lays out all the panels, and passes their commands to the controller. It needs OpenGL's context and ImGui's.
class Screen final : Frontend {
 public:
  /// The arguments are those of the `Controller`.
  Screen(const Opening& opening, Pipeline& pipeline, const std::function<void()>& wake);

  /// Call this between ImGui's `NewFrame` and `Render`.
  void frame();

  /// An animating screen wants its next frame at once, and a working one wants it soon. Any other waits for an event.
  bool animating() const {
    return (presenting() || workspace_.mode == Mode::picture) && !in_gallery() && canvas_.moving();
  }
  bool working() const {
    return controller_.working() || gallery_.working() || is_typing() || out_of_date_ || dropped_;
  }
  bool presenting() const { return workspace_.mode_without_gallery() == Mode::presenting; }
  /// Answers other programs, and returns whether that must be done again soon.
  bool serve_desktop() { return desktop_.serve(); }
  void close() { controller_.close(); }
  /// The file is opened after the next frame, which shows what the pointer is over.
  void drop(const char* file) { dropped_ = file; }

  /// Returns JSON that says what is shown, and where the controls are.
  std::string state() const;

 private:
  void reveal(const Item& item) override { canvas_.reveal(item); }
  void reveal_line(int line) override { sidebar_.source.editor.reveal(line); }
  void zoom(int octaves) override { canvas_.zoom(octaves); }
  void fit() override { canvas_.fit(); }
  void focus_go_to() override { toolbar_.focus_go_to(); }
  void ask_for_file(FileAction action, const std::filesystem::path& start) override {
    desktop_.ask_for_file(action, start);
  }
  std::string clipboard_text() override;
  void copy_text(const std::string& text) override { ImGui::SetClipboardText(text.c_str()); }
  void copy_png(std::string png) override { desktop_.copy_png(std::move(png)); }

  bool in_gallery() const { return workspace_.mode == Mode::gallery; }
  /// Returns whether the last key in the editor was so recent that the next one belongs to the same change.
  bool is_typing() const;
  void carry_out_commands();
  void open_dropped_file();
  void show_panels(const Box& whole);
  /// These two return the stage, which is the area of the picture.
  Box show_with_sidebar(const Box& whole);
  Box show_presenting(Box stage);
  void show_picture(Box stage, double inspector_room);
  std::optional<Focus> focus() const;

  Fonts fonts_;
  Painter painter_{fonts_};
  Widgets widgets_{painter_, fonts_, light_theme};
  Desktop desktop_;
  ExportPanel export_panel_;
  Sidebar sidebar_;
  Toolbar toolbar_;
  PtxPanel ptx_panel_;
  OutcomePanel outcome_panel_;
  Gallery gallery_;
  ProgramPanel program_panel_;
  Canvas canvas_;
  Explanation explanation_;
  /// The view last pointed to this line of the source.
  int shown_line_ = 0;

  Controller controller_;
  const Workspace& workspace_ = controller_.workspace();
  InputState input_;
  std::vector<Command> commands_;
  Context context_{widgets_, workspace_, input_, [this](Command command) { commands_.push_back(std::move(command)); }};
  std::optional<std::filesystem::path> dropped_;
  Count scene_serial_ = 0;
  /// Commands were carried out after the last frame was drawn.
  bool out_of_date_ = false;
};

}  // namespace gridscope::ui
