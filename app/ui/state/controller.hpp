#pragma once

#include "app/ui/state/exercise_commands.hpp"
#include "app/ui/state/file_commands.hpp"
#include "app/ui/state/pipeline_link.hpp"
#include "app/ui/state/program_commands.hpp"

namespace gridscope::ui {

/// While the user drags or types, a change is under way. It becomes one step of undo when it is finished.
enum class Gesture : std::uint8_t { finished, under_way };

/// Owns the workspace and carries out every command. It knows nothing of ImGui or OpenGL, and it must be called from
/// one thread. Whatever fails becomes a notice.
class Controller {
 public:
  /// `pipeline` must already have been shown the opening's first scene. `wake` is called from other threads when there
  /// is something new to show.
  Controller(const Opening& opening, Pipeline& pipeline, Frontend& frontend, const std::function<void()>& wake);

  const Workspace& workspace() const { return workspace_; }
  std::optional<std::filesystem::path> source_file() const { return files_.source_file(); }
  void carry_out(const Command& command);

  /// Takes the results of other threads. `seconds` is the time on any steady clock.
  void begin_frame(double seconds);
  /// Asks the pipelines for what the workspace now needs, and records a finished change.
  void end_frame(WantedDetail detail, Gesture gesture);
  /// The workspace may change without a command while this is true.
  bool working() const;
  /// Returns when all work is on the disk. Throws if a save has failed that the user has not been told about.
  void close() { files_.close(); }

 private:
  void report_failure_of(const std::function<void()>& action);
  bool escape_stops_program() const;
  void escape();
  void use_nearest_launch();
  void apply_remedy();
  void toggle_source();
  void add_step();
  void paste_kernel();
  void confirm_prompt();
  void apply(Action action);
  void apply(FileAction action) { files_.begin(action); }
  void apply(ExerciseAction action) { exercises_.apply(action); }
  void apply(const ToggleMode& command);
  void apply(const Move& command);
  void apply(const Edit& command) { command.apply(workspace_); }
  void apply(const SetRank& command);
  void apply(const ChooseGrid& command);
  void apply(const EditSource& command);
  void apply(const ApplyChange& command);
  void apply(const ToggleQuestion& command);
  void apply(const EditWords& command);
  void apply(const ToggleSweep& command);
  void apply(const ShowFinding& command);
  void apply(const ShowLine& command) { frontend_.reveal_line(command.line); }
  void apply(const GoTo& command);
  void apply(const GoToNamed& command);
  void apply(const ChooseLaunch& command) { program_.choose_launch(command.number); }
  void apply(const CopyText& command) { frontend_.copy_text(command.text); }
  void apply(const OpenLesson& command);
  void apply(const OpenPath& command) { files_.open(command.path, command.array); }
  void apply(const ChooseDataFile& command) { files_.choose_data(command.array); }
  void apply(const DialogResult& result) { files_.take(result); }
  void apply(const Notice& notice) { workspace_.notice = notice; }

  Workspace workspace_;
  Frontend& frontend_;
  FileCommands files_;
  ProgramCommands program_;
  PipelineLink pipelines_;
  ExerciseCommands exercises_;
  double seconds_ = 0;
};

}  // namespace gridscope::ui
