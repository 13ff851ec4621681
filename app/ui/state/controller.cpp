#include "app/ui/state/controller.hpp"

#include "app/base/words.hpp"
#include "app/figure/go_to.hpp"
#include "app/scene/edit/edits.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/source/pasted_text.hpp"
#include "app/ui/state/navigation.hpp"

namespace gridscope::ui {

Controller::Controller(const Opening& opening, Pipeline& pipeline, Frontend& frontend,
                       const std::function<void()>& wake)
    : frontend_(frontend),
      files_(workspace_, frontend, opening, pipeline.engine_setup(), wake),
      program_(workspace_, files_, pipeline.engine_setup(), wake),
      pipelines_(workspace_, pipeline, opening.first_scene(), wake),
      exercises_(workspace_, files_, pipeline.compiler(), wake) {
  program_.follow_files();
  if (opening.folder) carry_out(OpenPath{*opening.folder});
}

void Controller::carry_out(const Command& command) {
  report_failure_of([&] { std::visit([this](const auto& each) { apply(each); }, command); });
  report_failure_of([&] { exercises_.update(); });
  program_.update_origin();
  pipelines_.update_shown_source();
}

void Controller::report_failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Cancelled&) {
    workspace_.notice = {"The figure was stopped, and nothing was written."};
  } catch (const std::exception& error) {
    workspace_.notice = {.text = error.what(), .failure = true};
  }
}

void Controller::begin_frame(double seconds) {
  seconds_ = seconds;
  report_failure_of([&] { files_.update(); });
  report_failure_of([&] { program_.follow_files(); });
  pipelines_.take_results(seconds);
  play(workspace_, seconds);
  report_failure_of([&] { exercises_.update(); });
  report_failure_of([&] { program_.update(); });
  program_.update_origin();
  pipelines_.agree_with_run();
  pipelines_.update_shown_source();
}

void Controller::end_frame(WantedDetail detail, Gesture gesture) {
  pipelines_.ask(std::move(detail));
  if (gesture == Gesture::finished && !workspace_.sweep) files_.record();
}

bool Controller::working() const {
  return pipelines_.working() || files_.working() || program_.working() || exercises_.working() ||
         (workspace_.sweep && workspace_.sweep->playing()) || workspace_.next_step_at;
}

/// Behind the picture, a program runs on until there is no sweep and no slow launch left to stop.
bool Controller::escape_stops_program() const {
  const bool picture_is_at_rest = workspace_.mode == Mode::picture && !workspace_.sweep && !workspace_.results.advance;
  return workspace_.program.running() && (workspace_.mode == Mode::timeline || picture_is_at_rest);
}

/// One press does the first of these things that applies. docs/window.md lists the same order.
void Controller::escape() {
  if (workspace_.prompt) {
    files_.cancel_prompt();
  } else if (workspace_.listing_keys) {
    workspace_.listing_keys = false;
  } else if (workspace_.picking_number) {
    workspace_.picking_number = false;
    workspace_.notice = {};
  } else if (files_.is_exporting()) {
    files_.stop_export();
  } else if (!workspace_.notice.text.empty() || !workspace_.go_to_error.empty()) {
    apply(Action::dismiss_messages);
  } else if (escape_stops_program()) {
    program_.stop();
  } else if (workspace_.mode != Mode::picture && workspace_.mode != Mode::presenting) {
    apply(ToggleMode{workspace_.mode});
  } else if (workspace_.sweep) {
    workspace_.end_sweep();
  } else if (workspace_.results.advance) {
    pipelines_.stop();
  } else if (workspace_.mode == Mode::presenting) {
    workspace_.mode = Mode::picture;
  } else {
    workspace_.view.selected.reset();
  }
}

void Controller::apply(Action action) {
  switch (action) {
    case Action::escape: return escape();
    case Action::dismiss_messages: workspace_.notice = {}; return workspace_.go_to_error.clear();
    case Action::toggle_keys: workspace_.listing_keys = !workspace_.listing_keys; return;
    case Action::toggle_guard: workspace_.scene.guarded = !workspace_.scene.guarded || !workspace_.has_guard(); return;
    case Action::toggle_pin:
      workspace_.pinned =
          workspace_.pinned || workspace_.problem() ? std::nullopt : std::optional(workspace_.work_as_run().scene);
      return;
    case Action::toggle_play: return toggle_play(workspace_, seconds_);
    case Action::toggle_source: return toggle_source();
    case Action::add_step: return add_step();
    case Action::paste_kernel: return paste_kernel();
    case Action::toggle_build_up:
      workspace_.walk_start.reset();
      workspace_.view.stage = workspace_.view.stage == Stage::arrows ? Stage::data : Stage::arrows;
      return switch_view(workspace_, ViewKind::mapping);
    case Action::go_to_first_filtered: return go_to_first_filtered(workspace_, frontend_);
    case Action::go_to_first_finding: return go_to_first_finding(workspace_, frontend_);
    case Action::start_go_to: return frontend_.focus_go_to();
    case Action::fit: return frontend_.fit();
    case Action::stop_launch: return pipelines_.stop();
    case Action::run_launch_again: return pipelines_.run_again();
    case Action::use_nearest_launch: return use_nearest_launch();
    case Action::apply_remedy: return apply_remedy();
    case Action::run_program: return program_.run(Rights::users);
    case Action::run_program_again: return program_.run(workspace_.program.rights);
    case Action::install_toolchain: return program_.run(Rights::confined, Toolchain::install_first);
    case Action::stop_program: return program_.stop();
    case Action::confirm_prompt: return confirm_prompt();
  }
}

/// In a lecture each step has its own choice.
void Controller::toggle_source() {
  const bool shown = !workspace_.shows_source_beside();
  if (workspace_.lecture.empty() && !workspace_.view.panels.source) {
    workspace_.figure.source = shown;
  } else {
    workspace_.edit_step([&](Slide& slide) { slide.view.panels.source = shown; });
  }
}

void Controller::add_step() {
  if (workspace_.problem() && !workspace_.results.plan) throw Error("There is no picture to add.");
  workspace_.end_sweep();
  files_.record();
  if (workspace_.lecture.empty()) {
    workspace_.figure.preset = Preset::slide;
    workspace_.figure.width = 0;
  }
  workspace_.scene = workspace_.work_as_run().scene;
  workspace_.add_step();
  workspace_.teaching = true;
}

void Controller::paste_kernel() {
  const Cleaned pasted = cleaned_source(frontend_.clipboard_text());
  if (trimmed(pasted.text).empty()) throw Error("The clipboard holds no text.");
  files_.record();
  apply(EditSource{pasted.text, true});
  workspace_.notice = {pasted.note};
}

void Controller::confirm_prompt() {
  if (!workspace_.prompt || !workspace_.prompt->accept) return files_.confirm_prompt();
  const Prompt prompt = *workspace_.prompt;
  workspace_.prompt.reset();
  prompt.accept(workspace_, prompt.text);
}

void Controller::apply(const EditWords& command) {
  constexpr std::array titles = {"The note under the picture", "Your own headline. Leave it empty for gridscope's.",
                                 "The name of the pinned launch", "The name of this launch"};
  const auto part = static_cast<std::size_t>(command.part);
  const auto words_of = [part](Slide& slide) -> std::string& {
    return *std::array{&slide.note, &slide.view.headline, &slide.view.sides.front(), &slide.view.sides.back()}[part];
  };
  if (workspace_.prompt) return;
  workspace_.prompt = {titles[part], words_of(workspace_), [=](Work& work, const std::string& text) {
                         work.edit_step([&](Slide& slide) { words_of(slide) = text; });
                       }};
}

void Controller::apply(const ToggleMode& command) {
  const Mode now = workspace_.mode;
  if (command.mode == Mode::gallery && now != Mode::gallery) {
    workspace_.lists_exercises = static_cast<bool>(workspace_.scene.exercise);
    files_.fill_gallery();
    workspace_.mode_behind_gallery = now;
  }
  // The export panel does not fit the layout for presenting, and its key must not end a lecture by accident.
  if (command.mode == Mode::export_panel && workspace_.mode_without_gallery() == Mode::presenting) return;
  workspace_.mode = command.mode != now    ? command.mode
                    : now == Mode::gallery ? workspace_.mode_behind_gallery
                                           : Mode::picture;
}

void Controller::apply(const Move& command) {
  // What was being typed or dragged is a change of its own, which undo finds in the step where it was made.
  if (command.through == Move::Through::presentation && !workspace_.sweep) files_.record();
  move_through(workspace_, frontend_, command);
}

void Controller::apply(const SetRank& command) {
  if (workspace_.scene.exercise) return;
  Scene next = command.with_rank(workspace_.scene, command.rank);
  if (next.lesson != workspace_.scene.lesson && !next.lesson.empty()) workspace_.guide = {};
  workspace_.replace_scene(std::move(next));
}

void Controller::apply(const ChooseGrid& command) {
  std::erase_if(workspace_.drafts, [](const auto& draft) { return draft.first.starts_with("grid"); });
  workspace_.scene.grid = command.grid;
  workspace_.typing_grid = command.as_expressions;
}

void Controller::apply(const EditSource& command) {
  if (!command.is_new_kernel || workspace_.scene.exercise) return set_source(workspace_.scene, command.text);
  program_.forget();
  Slide fresh{scene_of_new_source(workspace_.scene, command.text),
              {.element_labels = ElementLabels::value, .ptx = workspace_.view.ptx}};
  if (workspace_.lecture.empty()) return workspace_.load(Document{std::move(fresh), workspace_.figure});
  fresh.note = workspace_.note;
  fresh.pinned = workspace_.pinned;
  workspace_.show(std::move(fresh));
}

void Controller::apply(const ApplyChange& command) {
  const PipelineState& results = workspace_.results;
  // A change is made for one scene, and may not suit the next.
  if (results.scene != workspace_.scene || !results.plan || results.problem) return;
  workspace_.scene = results.plan->scene;
  command.change.apply(workspace_.scene);
  workspace_.drafts.clear();
  workspace_.typing_grid = false;
  workspace_.notice = {"Done. Press Ctrl+Z to undo it."};
}

void Controller::use_nearest_launch() {
  const std::optional<Problem>& problem = workspace_.results.problem;
  if (!problem || !problem->nearest) return;
  if (problem->blame == Blame::block) workspace_.scene.block = *problem->nearest;
  if (problem->blame == Blame::grid) workspace_.scene.grid = grid_of_numbers(*problem->nearest);
  workspace_.drafts.clear();
}

void Controller::apply_remedy() {
  const PipelineState& results = workspace_.results;
  if (results.scene != workspace_.scene || !results.problem || !results.problem->remedy) return;
  files_.record();
  workspace_.replace_scene(started_afresh(workspace_.scene, results.problem->remedy->source));
  workspace_.notice = {"Done. Press Ctrl+Z to undo it."};
}

void Controller::apply(const ToggleQuestion& command) {
  Question& question = workspace_.view.question;
  if (question == Question::none && command.question == Question::number) {
    workspace_.picking_number = true;
    workspace_.notice = {"Click the number that you want to ask about."};
    return;
  }
  if (question == Question::none) switch_view(workspace_, ViewKind::mapping);
  workspace_.view.asked = {};
  question = question == Question::none ? command.question : Question::none;
  if (Slide* stored = workspace_.step_at(workspace_.step)) stored->view.question = question;
}

void Controller::apply(const ToggleSweep& command) {
  if (workspace_.sweep) return workspace_.end_sweep();
  workspace_.sweep.emplace(workspace_.scene, command.part);
}

void Controller::apply(const ShowFinding& command) { go_to_finding(workspace_, frontend_, command.finding); }

void Controller::apply(const GoTo& command) { go_to(workspace_, frontend_, command.item); }

void Controller::apply(const GoToNamed& command) {
  workspace_.go_to_error.clear();
  if (!workspace_.results.figure_data) return;
  try {
    go_to(workspace_, frontend_, item_named(*workspace_.results.figure_data, command.name));
  } catch (const Error& error) {
    workspace_.go_to_error = error.what();
  }
}

void Controller::apply(const OpenLesson& command) {
  files_.record();
  program_.forget();
  const FigureStyle style = workspace_.figure;
  workspace_.load(command.lesson);
  if (command.lesson.lecture.empty()) {
    workspace_.figure = style;
  } else {
    workspace_.notice = {"Next, or PageDown, goes on through the lecture. Present fills the screen."};
  }
}

}  // namespace gridscope::ui
