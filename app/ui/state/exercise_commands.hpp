#pragma once

#include "app/ui/state/file_commands.hpp"

namespace gridscope::ui {

/// This part of the controller marks each new attempt at an exercise, keeps the student's progress, and makes
/// exercises.
class ExerciseCommands {
 public:
  ExerciseCommands(Workspace& workspace, FileCommands& files, Compiler& compiler, std::function<void()> wake)
      : workspace_(workspace), files_(files), compiler_(compiler), wake_(std::move(wake)) {}
  ~ExerciseCommands();

  void apply(ExerciseAction action);
  /// Takes the results of other threads, and follows the scene to another exercise or another source.
  void update();
  bool working() const {
    return workspace_.exercise.is_marking || !marking_.idle() || !disk_.idle() || !unkept_.empty();
  }

 private:
  void enter_exercise();
  void follow_file();
  void note_progress();
  void keep_unkept();
  void start_marking();
  void take_mark(std::shared_ptr<const Mark> mark, bool is_on_show);
  void show_failure();
  void make_exercise();
  void toggle_budgets();
  void ask(const char* title, std::string text, std::function<void(Exercise&, const std::string&)> change);
  /// Only the jobs of `marking_` may call this.
  AnswerKey& key_for(const SharedExercise& exercise, const std::stop_token& stop);

  Workspace& workspace_;
  FileCommands& files_;
  Compiler& compiler_;
  std::function<void()> wake_;
  /// This is the progress key of the exercise on show.
  std::string entered_;
  /// This progress has yet to be written.
  std::map<std::string, ExerciseProgress> unkept_;
  /// This has the progress of all exercises that this window has shown, as the disk may lag behind.
  std::map<std::string, ExerciseProgress> known_;
  std::optional<FileWatch> followed_;
  std::pair<SharedExercise, std::string> asked_for_;
  std::stop_source stop_;
  std::optional<AnswerKey> key_;
  JobQueue disk_{wake_};
  JobQueue marking_{wake_};
};

}  // namespace gridscope::ui
