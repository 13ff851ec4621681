#pragma once

#include "app/figure/pages/timeline.hpp"
#include "app/ui/state/program_session.hpp"
#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// Runs the source as a whole program when the user says so, and shows its timeline in place of the picture.
class ProgramPanel {
 public:
  ProgramPanel(EngineChoice engine, std::function<void()> wake) : engine_(engine), wake_(std::move(wake)) {}

  /// Once a frame. `file` is where the source is from, if anywhere.
  void update(Workspace& workspace, const std::optional<std::filesystem::path>& file);
  void show(Widgets& widgets, Workspace& workspace, Box bar, Box stage);

  bool working() const { return session_ && (!state_.run || session_->is_choosing()); }
  const ProgramSession::State& state() const { return state_; }
  std::string headline() const;

 private:
  void start(Workspace& workspace, const std::optional<std::filesystem::path>& file);
  void take_scene(Workspace& workspace);
  void show_bar(Widgets& widgets, Workspace& workspace, Box bar);
  void show_timeline(Widgets& widgets, Workspace& workspace, Box box);
  const std::filesystem::path& main_file() const { return session_->sources().files.front().path; }

  EngineChoice engine_;
  std::function<void()> wake_;
  std::unique_ptr<ProgramSession> session_;
  ProgramSession::State state_;
  /// The scene's title and source, as the run or the last choice of a launch left them.
  std::string title_;
  std::string source_;
  /// The last source that `workspace.program.offered` was worked out for.
  std::string looked_at_;
  bool has_main_ = false;
  std::string arguments_;
  std::optional<std::size_t> chosen_;

  /// And the steps and the edges that it was laid out for.
  std::optional<CallTimeline> timeline_;
  std::tuple<std::shared_ptr<const std::vector<Step>>, double, double, double> laid_out_for_;
};

/// The sidebar's row for a source that has `main`. Takes what it needs off the top of `box`.
void program_buttons(Widgets& widgets, Workspace& workspace, Box& box);

}  // namespace gridscope::ui
