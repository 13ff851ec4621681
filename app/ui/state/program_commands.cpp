#include "app/ui/state/program_commands.hpp"

#include <iomanip>
#include <sstream>
#include <utility>

#include "app/scene/edit/source_edits.hpp"
#include "app/ui/state/launch_choice.hpp"

namespace gridscope::ui {
namespace {

std::string typed_input(std::string text) {
  for (std::size_t at = 0; (at = text.find("\\n", at)) != std::string::npos;) text.replace(at, 2, "\n");
  return text.empty() ? text : text + '\n';
}

bool stems_from(const Scene& scene, const Scene& launch) {
  return scene.kernel == launch.kernel && scene.capture == launch.capture;
}

LaunchOrigin origin_of(const Scene& scene, const Scene& launch) {
  if (scene == launch) return LaunchOrigin::program;
  if (scene.data != launch.data || scene.block != launch.block || scene.grid != launch.grid)
    return LaunchOrigin::other_sizes;
  return scene.source != launch.source ? LaunchOrigin::other_code : LaunchOrigin::other_arguments;
}

}  // namespace

void ProgramCommands::follow_files() {
  if (const std::optional<OpenedFile> opened = files_.take_opened()) take_opened(*opened);
  if (std::optional<std::string> source = files_.take_saved_source()) take_saved(std::move(*source));
}

void ProgramCommands::take_opened(const OpenedFile& opened) {
  forget();
  title_ = workspace_.scene.title;
  const std::optional<std::filesystem::path> path = files_.source_file();
  runs_when_saved_ = path && opened.run_main;
  if (!runs_when_saved_) return;
  file_ = {*path, workspace_.scene.source};
  wait_ = {.scene = workspace_.scene, .is_stand_in = true};
  named_kernel_ = workspace_.scene.kernel;
  survey(workspace_.scene);
}

void ProgramCommands::take_saved(std::string source) {
  const ProgramState& program = workspace_.program;
  const std::optional<std::filesystem::path> path = files_.source_file();
  if (!path) return;
  // What the user typed here in the meantime stays one undo away.
  files_.record();
  const bool keeps_scene = program.run() != nullptr
                               ? !program.run()->launches.empty() && program.origin == LaunchOrigin::assumed &&
                                     !program.coming_launch && program.launch_failure.empty()
                               : wait_ && wait_->keeps_scene;
  const bool is_new = source != workspace_.scene.source;
  drop_run();
  file_ = {*path, source};
  // The new code with the old run's sizes and data could get a verdict that neither version deserves.
  if (runs_when_saved_ && stems_from_earlier_launch()) {
    wait_ = {.scene = workspace_.scene, .saved_source = std::move(source)};
  } else {
    if (is_new) set_source(workspace_.scene, std::move(source));
    wait_ = {.scene = workspace_.scene, .is_stand_in = is_new, .keeps_scene = keeps_scene};
  }
  if (runs_when_saved_) return survey(std::nullopt);
  wait_.reset();
  file_.reset();
}

void ProgramCommands::survey(const std::optional<Scene>& opened) {
  if (!file_) return;
  source_ = workspace_.scene.source;
  workspace_.program.starting = true;
  surveys_.add([this, opened, source = file_->text, stop = survey_stop_.get_token()] {
    return [this, stop, opened, found = survey_of(source, programs_, stop)] {
      if (!stop.stop_requested()) take_survey(found, opened);
    };
  });
}

void ProgramCommands::take_survey(const FileSurvey& survey, const std::optional<Scene>& opened) {
  ProgramState& program = workspace_.program;
  program.starting = false;
  program.why_not_confinable = survey.why_not_confinable;
  program.lacks_toolchain = survey.lacks_toolchain;
  if (survey.has_main && !survey.why_not_confinable && !survey.lacks_toolchain)
    return start(Rights::confined, Toolchain::as_it_is);
  program.may_want_input = false;
  if (!survey.has_main && opened && opened->kernel.empty()) return look_for_kernel_with_error(*opened);
  give_up_waiting();
  file_.reset();
}

void ProgramCommands::look_for_kernel_with_error(Scene opened) {
  surveys_.add([this, opened = std::move(opened), stop = survey_stop_.get_token()] {
    return [this, stop, opened, kernel = later_kernel_with_error(opened, programs_, engine_.budget, stop)] {
      if (stop.stop_requested()) return;
      if (kernel && may_replace_scene()) {
        Scene next = opened;
        next.kernel = *kernel;
        open_awaited(next);
      }
      wait_.reset();
      if (!session_) file_.reset();
    };
  });
}

void ProgramCommands::run(Rights rights, Toolchain toolchain) {
  const Scene& scene = workspace_.scene;
  if (!workspace_.program.can_run) return;
  files_.record();
  // The scene of a launch may hold a header, or the program with its headers written in. Neither can be built.
  const bool is_unchanged = file_ && (scene.source == source_ || !workspace_.results.has_main);
  std::error_code unknown;
  if (!is_unchanged)
    file_ = {files_.source_file().value_or(std::filesystem::current_path(unknown) / "program.cu"), scene.source};
  std::optional<std::string> saved_source = wait_ && is_unchanged ? wait_->saved_source : std::nullopt;
  drop_run();
  wait_ = {.scene = scene, .saved_source = std::move(saved_source)};
  source_ = scene.source;
  start(rights, toolchain);
  if (rights == Rights::users) workspace_.mode = Mode::timeline;
}

void ProgramCommands::start(Rights rights, Toolchain toolchain) {
  if (!file_) return;
  const SourceFile file = *file_;
  ProgramState& program = workspace_.program;
  ProgramRequest request{.sources = {{file}}, .folder = file.path.parent_path()};
  request.max_steps = workspace_.scene.max_steps;
  request.confined = rights == Rights::confined;
  request.sources.is_trusted = !request.confined;
  request.input = typed_input(program.input);
  std::istringstream arguments(program.arguments);
  for (std::string word; arguments >> std::quoted(word);) request.arguments.push_back(word);
  session_.reset();
  session_ = std::make_unique<ProgramSession>(std::move(request), toolchain, engine_, kept_build_, wake_);
  // A run that has ended already is taken by `update`.
  program.session.emplace();
  program.rights = rights;
  program.stopped_by_user = false;
  program.main_file = file.path;
}

void ProgramCommands::stop() {
  if (!workspace_.program.running()) return;
  workspace_.program.stopped_by_user = true;
  session_->stop();
}

void ProgramCommands::drop_run() {
  ProgramState& program = workspace_.program;
  if (program.launch) earlier_ = {scenes_.at(*program.launch), program.run()->launches[*program.launch].number};
  std::exchange(survey_stop_, {}).request_stop();
  session_.reset();
  scenes_.clear();
  program.starting = false;
  program.session.reset();
  program.launch.reset();
  program.coming_launch.reset();
  program.launch_failure.clear();
}

void ProgramCommands::forget() {
  drop_run();
  file_.reset();
  wait_.reset();
  earlier_.reset();
  named_kernel_.clear();
  host_code_was_worst_ = false;
  workspace_.program = {};
}

void ProgramCommands::choose_launch(std::size_t number) {
  ProgramState& program = workspace_.program;
  if (program.run() == nullptr || number >= program.run()->launches.size()) return;
  give_up_waiting();
  program.coming_launch = number;
  chosen_for_serial_ = workspace_.scene_serial;
  if (!scenes_.contains(number)) session_->choose(number);
}

void ProgramCommands::update() {
  const Scene& scene = workspace_.scene;
  const PipelineState& results = workspace_.results;
  ProgramState& program = workspace_.program;
  // A new title means that another scene has taken the program's place.
  if (scene.title != title_) forget();
  title_ = scene.title;
  // Sizes that were left open, and then chosen, are no change of the user's.
  if (wait_ && results.scene == wait_->scene && results.plan && results.plan->scene == scene) wait_->scene = scene;
  surveys_.follow_up();
  program.can_run = results.has_main || session_ || (program.starting && program.can_run);
  if (!session_ && !program.starting && workspace_.mode == Mode::timeline) workspace_.mode = Mode::picture;
  if (!session_) return;
  const bool was_running = program.running();
  const ProgramSession::State& state = program.session.emplace(session_->state());
  if (state.built || state.installed) program.lacks_toolchain = false;
  if (was_running && state.run) take_run(*state.run);
  if (program.coming_launch) take_launch();
}

void ProgramCommands::take_run(const ProgramRun& run) {
  ProgramState& program = workspace_.program;
  program.may_want_input =
      run.launches.empty() && (run.ending == Ending::exited || run.ending == Ending::crashed || run.wants_input);
  const bool may_replace = may_replace_scene();
  if (run.ending != Ending::not_built && !std::exchange(host_code_was_worst_, host_code_is_worst(run)) &&
      host_code_was_worst_ && may_replace && workspace_.mode == Mode::picture)
    workspace_.mode = Mode::timeline;
  std::optional<std::size_t> launch;
  if (earlier_) launch = launch_near(run, earlier_->scene.kernel, earlier_->number);
  if (!launch) launch = launch_to_show(run, named_kernel_);
  if (run.launches.empty() && may_replace && wait_ && wait_->is_stand_in && !wait_->saved_source && !earlier_ &&
      named_kernel_.empty() && file_)
    return look_for_kernel_with_error(started_afresh(workspace_.scene, file_->text));
  if (!launch || !may_replace) return give_up_waiting();
  program.coming_launch = launch;
  session_->choose(*launch);
}

void ProgramCommands::take_launch() {
  ProgramState& program = workspace_.program;
  const std::size_t launch = program.coming_launch.value_or(0);
  if (!scenes_.contains(launch)) {
    try {
      std::optional<Scene> scene = session_->take_scene();
      if (!scene) return;
      scene->title = title_;
      // Most saves change no data, and then the steps of undo share one copy of it.
      if (earlier_ && earlier_->scene.capture == scene->capture) scene->capture = earlier_->scene.capture;
      scenes_.emplace(launch, std::move(*scene));
    } catch (const std::exception& failure) {
      program.coming_launch.reset();
      program.launch_failure = failure.what();
      const bool opens_timeline =
          workspace_.mode == Mode::timeline || (workspace_.mode == Mode::picture && (!wait_ || may_replace_scene()));
      give_up_waiting();
      if (opens_timeline) workspace_.mode = Mode::timeline;
      return;
    }
  }
  program.coming_launch.reset();
  program.launch_failure.clear();
  last_chosen_ = launch;
  if (wait_) {
    if (!may_replace_scene()) return give_up_waiting();
    open_awaited(scenes_.at(launch));
  } else {
    if (chosen_for_serial_ != workspace_.scene_serial) return;
    files_.record();
    workspace_.replace_scene(scenes_.at(launch));
  }
  source_ = workspace_.scene.source;
  undrawn_ = workspace_.scene;
  if (!program.run()->launches[launch].has_contents)
    workspace_.notice = {"The data of this launch was too large to keep. The sizes are still the program's own."};
}

void ProgramCommands::open_awaited(const Scene& next) {
  workspace_.end_sweep();
  files_.record();
  const Scene replaced = workspace_.scene;
  if (earlier_ && stems_from(replaced, earlier_->scene) && next.kernel == replaced.kernel) {
    // It is the same launch, so the view and the selection stay.
    workspace_.scene = with_users_changes(next, earlier_->scene, replaced);
  } else {
    show(next);
  }
  if (wait_ && wait_->is_stand_in) files_.record_in_place_of(replaced);
  wait_.reset();
}

void ProgramCommands::give_up_waiting() {
  const std::optional<Wait> wait = std::exchange(wait_, std::nullopt);
  const Scene& scene = workspace_.scene;
  if (!wait || !wait->saved_source || scene.source != wait->scene.source) return;
  files_.record();
  show(started_afresh(scene, *wait->saved_source));
  source_ = scene.source;
  undrawn_ = scene;
}

void ProgramCommands::show(Scene scene) {
  const Mode mode = workspace_.mode;
  workspace_.replace_scene(std::move(scene));
  workspace_.mode = mode;
}

bool ProgramCommands::stems_from_earlier_launch() const {
  return earlier_ && stems_from(workspace_.scene, earlier_->scene);
}

bool ProgramCommands::may_replace_scene() const {
  if (!wait_ || wait_->keeps_scene) return false;
  // The user's sizes go over to the new launch, but what has been typed into the source cannot.
  if (stems_from_earlier_launch()) return workspace_.scene.source == wait_->scene.source;
  return workspace_.scene == wait_->scene && workspace_.drafts.empty() && !workspace_.sweep && !workspace_.can_redo;
}

void ProgramCommands::update_origin() {
  const Scene& scene = workspace_.scene;
  ProgramState& program = workspace_.program;
  // Two launches may have the same data. The one that equals the scene wins, and then the one that was chosen last.
  const auto likeness = [&](const auto& entry) {
    const auto& [number, launch] = entry;
    return std::tuple(stems_from(scene, launch), scene == launch, number == last_chosen_);
  };
  const auto found = std::ranges::max_element(scenes_, {}, likeness);
  if (found != scenes_.end() && stems_from(scene, found->second)) {
    program.launch = found->first;
    program.origin = origin_of(scene, found->second);
  } else {
    program.launch.reset();
    const bool is_captured = scene.capture && scene.capture->data == scene.data;
    program.origin = is_captured || stems_from_earlier_launch() ? LaunchOrigin::earlier_run : LaunchOrigin::assumed;
  }
  program.source_is_edited = scene.source != source_;
  if (undrawn_ != scene || workspace_.results.scene == scene) undrawn_.reset();
  program.picture_is_stale = undrawn_ || (wait_ && stems_from_earlier_launch() && may_replace_scene());
}

}  // namespace gridscope::ui
