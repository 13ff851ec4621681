#include "app/ui/state/exercise_commands.hpp"

#include "app/analysis/results/costs.hpp"
#include "app/base/words.hpp"
#include "app/host/build/own_files.hpp"
#include "app/marking/new_exercise.hpp"
#include "app/platform/files.hpp"
#include "app/platform/text_file.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/scene/sizes.hpp"
#include "app/source/header_copies.hpp"

namespace gridscope::ui {

ExerciseCommands::~ExerciseCommands() {
  stop_.request_stop();
  keep_unkept();
}

void ExerciseCommands::apply(ExerciseAction action) {
  if (action == ExerciseAction::toggle_list) {
    workspace_.lists_exercises = !workspace_.lists_exercises;
    return files_.fill_gallery();
  }
  if (action == ExerciseAction::make) return make_exercise();
  const SharedExercise exercise = workspace_.scene.exercise;
  if (!exercise) return;
  switch (action) {
    case ExerciseAction::show_hint: ++workspace_.exercise.progress.hints_shown; return;
    case ExerciseAction::show_failure: return show_failure();
    case ExerciseAction::start_over:
      files_.record();
      followed_.reset();
      workspace_.show({first_attempt(*exercise), {.kind = ViewKind::results}});
      workspace_.notice = {"This is the starter again. Ctrl+Z brings your code back."};
      return;
    case ExerciseAction::next:
      files_.record();
      if (const auto* place = std::ranges::find(exercise_names, exercise->name); exercise_names.end() - place > 1)
        workspace_.load(Document{load_document(place[1]).slide(), workspace_.figure});
      return;
    case ExerciseAction::edit_task:
      return ask("The task, in words", exercise->task,
                 [](Exercise& each, const std::string& text) { each.task = text; });
    case ExerciseAction::add_hint:
      return ask("A further hint", "", [](Exercise& each, const std::string& text) {
        if (!trimmed(text).empty()) each.hints.push_back(text);
      });
    case ExerciseAction::edit_tolerance:
      return ask("The share by which a real number may be off", fmt::to_string(exercise->tolerance),
                 [](Exercise& each, const std::string& text) {
                   const double share = as_real(trimmed(text)).value_or(-1);
                   if (std::isnan(share) || share < 0 || share > 1)
                     throw Error("The tolerance must be a number from 0 to 1, such as 0.001.");
                   each.tolerance = share;
                 });
    case ExerciseAction::toggle_budgets: return toggle_budgets();
    default: return;
  }
}

void ExerciseCommands::ask(const char* title, std::string text,
                           std::function<void(Exercise&, const std::string&)> change) {
  if (workspace_.prompt) return;
  workspace_.prompt = {title, std::move(text), [change = std::move(change)](Work& work, const std::string& answer) {
                         if (work.scene.exercise)
                           edit_exercise(work.scene, [&](Exercise& each) { change(each, answer); });
                       }};
}

void ExerciseCommands::make_exercise() {
  if (workspace_.scene.exercise) return;
  if (workspace_.problem()) throw Error("An exercise needs a kernel that runs.");
  workspace_.notice = {"Making the exercise…"};
  marking_.add([this, scene = workspace_.work_as_run().scene, serial = workspace_.scene_serial,
                stop = stop_.get_token()] {
    const Scene attempt = first_attempt(exercise_from(scene, compiler_, stop));
    key_for(attempt.exercise, stop);
    return [this, attempt, serial] {
      if (serial != workspace_.scene_serial) return;
      files_.record();
      workspace_.load(Document{{attempt, {.kind = ViewKind::results}}, workspace_.figure});
      workspace_.notice = {"This is what a student sees. Save it with its solution, and hand out only the handout."};
      apply(ExerciseAction::edit_task);
    };
  });
}

void ExerciseCommands::toggle_budgets() {
  const SharedExercise exercise = workspace_.scene.exercise;
  if (!exercise->budgets.empty()) return edit_exercise(workspace_.scene, [](Exercise& each) { each.budgets = {}; });
  marking_.add([this, exercise] {
    const std::shared_ptr<const LaunchRun> run = key_for(exercise, {}).expected_at(exercise->reference.data);
    return [this, exercise, costs = costs_of(run->trace, run->report)] {
      if (workspace_.scene.exercise == exercise)
        edit_exercise(workspace_.scene, [&](Exercise& each) { each.budgets = costs; });
    };
  });
}

AnswerKey& ExerciseCommands::key_for(const SharedExercise& exercise, const std::stop_token& stop) {
  return key_ && key_->exercise() == exercise ? *key_ : key_.emplace(exercise, compiler_, stop);
}

void ExerciseCommands::update() {
  enter_exercise();
  follow_file();
  note_progress();
  if (disk_.idle()) keep_unkept();
  start_marking();
  disk_.follow_up();
  marking_.follow_up();
}

void ExerciseCommands::enter_exercise() {
  Scene& scene = workspace_.scene;
  const std::string key = scene.exercise ? progress_key(*scene.exercise) : "";
  if (std::exchange(entered_, key) == key) return;
  followed_.reset();
  asked_for_ = {};
  workspace_.exercise = {};
  if (!scene.exercise) return;
  const ExerciseProgress& progress = workspace_.exercise.progress =
      known_.contains(key) ? known_.at(key) : known_[key] = kept_progress(key);
  if (scene.source == scene.exercise->starter && !progress.source.empty()) replace_source(scene, progress.source);
}

void ExerciseCommands::follow_file() {
  const std::optional<std::filesystem::path> chosen = files_.take_attempt_file();
  Scene& scene = workspace_.scene;
  if (chosen && scene.exercise) {
    if (!is_source_file(*chosen)) throw Error("'{}' must end in .cu.", chosen->string());
    if (!std::filesystem::exists(*chosen)) write_file(*chosen, without_header_copies(scene.source));
    followed_.emplace(*chosen, wake_);
    workspace_.notice = {fmt::format("Each save of {} is marked.", chosen->string())};
  }
  workspace_.exercise.file = followed_ ? followed_->file() : "";
  if (!followed_ || (!followed_->take_change() && !chosen)) return;
  files_.record();
  replace_source(scene, with_own_headers({{{followed_->file(), read_text_file(followed_->file())}}}));
}

void ExerciseCommands::note_progress() {
  const Scene& scene = workspace_.scene;
  if (!scene.exercise) return;
  ExerciseProgress& progress = workspace_.exercise.progress;
  progress.source = scene.source == scene.exercise->starter ? "" : scene.source;
  if (std::exchange(known_[entered_], progress) != progress) unkept_[entered_] = progress;
}

void ExerciseCommands::keep_unkept() {
  if (unkept_.empty()) return;
  disk_.add([all = std::exchange(unkept_, {})] {
    for (const auto& [key, progress] : all) keep_progress(key, progress);
    return [] {};
  });
}

/// Marking waits for the first picture, which it would otherwise slow down.
void ExerciseCommands::start_marking() {
  const Scene& scene = workspace_.scene;
  if (!scene.exercise || (asked_for_.first == scene.exercise && asked_for_.second == scene.source)) return;
  workspace_.exercise.is_marking = true;
  std::exchange(stop_, {}).request_stop();
  asked_for_ = {};
  if (workspace_.results.scene != scene) return;
  asked_for_ = {scene.exercise, scene.source};
  marking_.add([this, scene, stop = stop_.get_token()]() -> JobQueue::FollowUp {
    Mark mark;
    bool is_on_show = true;
    try {
      AnswerKey& key = key_for(scene.exercise, stop);
      mark = mark_attempt(key, scene.source, compiler_, stop);
      is_on_show = !mark.failure || is_worth_showing(key, scene, compiler_, stop);
    } catch (const Cancelled&) {
      return [] {};
    } catch (const std::exception& failure) {
      mark.reason = fmt::format("This exercise cannot be marked. {}", failure.what());
    }
    return [this, scene, is_on_show, shared = std::make_shared<const Mark>(std::move(mark))] {
      if (workspace_.scene.exercise == scene.exercise && workspace_.scene.source == scene.source)
        take_mark(shared, is_on_show);
    };
  });
}

void ExerciseCommands::take_mark(std::shared_ptr<const Mark> mark, bool is_on_show) {
  ExerciseState& state = workspace_.exercise;
  const bool showed_failure =
      state.mark && state.mark->failure && state.mark->failure->scene.data == workspace_.scene.data;
  state.mark = std::move(mark);
  state.is_marking = false;
  state.progress.passed = state.progress.passed || state.mark->passed;
  if (state.progress.passed) workspace_.passed_exercises.insert(entered_);
  // A picture in which all is right must not stand beside a failure.
  if (!is_on_show) show_failure();
  if (!state.mark->passed || !showed_failure) return;
  Scene usual = workspace_.scene;
  usual.data = usual.exercise->reference.data;
  workspace_.show({usual, {.kind = ViewKind::results}});
}

void ExerciseCommands::show_failure() {
  const ExerciseState& state = workspace_.exercise;
  if (!state.is_marking && state.mark && state.mark->failure) workspace_.show(*state.mark->failure);
}

}  // namespace gridscope::ui
