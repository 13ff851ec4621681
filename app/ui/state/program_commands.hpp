#pragma once

#include "app/ui/state/workspace.hpp"

namespace gridscope::ui {

/// This part of the controller runs the source as a whole program, and turns one of its launches into the scene.
class ProgramCommands {
 public:
  ProgramCommands(Workspace& workspace, EngineSetup engine, std::function<void()> wake)
      : workspace_(workspace), engine_(std::move(engine)), wake_(std::move(wake)) {}

  /// `file` is the source's file, if it has one.
  void run(const std::optional<std::filesystem::path>& file);
  void stop();
  void choose_launch(std::size_t number);
  /// Copies the run's progress into the workspace. Throws if the chosen launch cannot become a scene.
  void update();
  bool working() const { return session_ && (workspace_.program.running() || session_->is_choosing()); }

 private:
  Workspace& workspace_;
  EngineSetup engine_;
  std::function<void()> wake_;
  std::unique_ptr<ProgramSession> session_;
  /// The scene had this title and source when the program started or a launch was last chosen.
  std::string title_;
  std::string source_;
  Count chosen_for_serial_ = 0;
};

}  // namespace gridscope::ui
