#include "app/ui/sidebar/exercise_panel.hpp"

#include "app/analysis/results/costs.hpp"
#include "app/base/words.hpp"
#include "app/scene/edit/source_edits.hpp"

namespace gridscope::ui {
namespace {

Edit exercise_edit(const std::function<void(Exercise&, const Scene&)>& change) {
  return {[change](Document& document) {
    Scene& scene = document.scene;
    if (scene.exercise) edit_exercise(scene, [&](Exercise& exercise) { change(exercise, scene); });
  }};
}

void author_menu(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const Exercise& exercise = *workspace.scene.exercise;
  std::vector<MenuItem> items;
  std::vector<Command> commands;
  const auto add = [&](const char* text, Command command, bool is_on = false) {
    items.push_back({widgets.plain(text), is_on ? "•" : ""});
    commands.push_back(std::move(command));
  };
  add("Write the task…", ExerciseAction::edit_task);
  add("Add a hint…", ExerciseAction::add_hint);
  add("Delete the last hint", exercise_edit([](Exercise& each, const Scene&) {
        if (!each.hints.empty()) each.hints.pop_back();
      }));
  add("Set the tolerance…", ExerciseAction::edit_tolerance);
  add("Costs no more than the reference", ExerciseAction::toggle_budgets, !exercise.budgets.empty());
  const bool is_students = exercise.launched_by == LaunchedBy::student;
  add("The student writes the launch", exercise_edit([is_students](Exercise& each, const Scene&) {
        each.launched_by = is_students ? LaunchedBy::exercise : LaunchedBy::student;
      }),
      is_students);
  add("Data may be larger than the grid",
      exercise_edit([](Exercise& each, const Scene&) { each.past_grid = !each.past_grid; }), exercise.past_grid);
  add("Show the reference", EditSource{exercise.reference.source});
  add("Make this code the starter",
      exercise_edit([](Exercise& each, const Scene& scene) { each.starter = scene.source; }));
  add("Make this code the reference",
      exercise_edit([](Exercise& each, const Scene& scene) { replace_source(each.reference, scene.source); }));
  add("Save the handout…", FileAction::save_handout);
  if (const std::optional<int> chosen =
          widgets.menu("author", box, widgets.plain("Edit the exercise, or hand it out"), items, -1))
    send(commands[*chosen]);
}

void exercise_words(const Context& context, Box& box) {
  Widgets& widgets = context.widgets;
  const Exercise& exercise = *context.workspace.scene.exercise;
  std::vector<Spans> paragraphs;
  for (const std::string_view line : lines_of(trimmed(exercise.task)))
    paragraphs.push_back({widgets.plain(std::string(line))});
  std::vector<std::string> budgets;
  budgets.reserve(exercise.budgets.size());
  for (const auto& [cost, most] : exercise.budgets) budgets.push_back(cost_text(cost, most));
  if (!budgets.empty())
    paragraphs.push_back(
        {widgets.bold("Budget. "),
         widgets.plain(fmt::format("At {}: {}.", size_text(exercise.reference.data), listed(budgets)))});
  for (Count i = 0; i < std::min(context.workspace.exercise.progress.hints_shown, std::ssize(exercise.hints)); ++i)
    paragraphs.push_back(
        {{fmt::format("Hint {}. ", i + 1), Font::sans_bold, widgets.theme.accent}, widgets.plain(exercise.hints[i])});
  widgets.draw([&](Pen& pen) {
    for (const Spans& words : paragraphs) box.top += pen.paragraph(words, box, body_text, 20) + tiny_gap;
  });
}

void exercise_buttons(const Context& context, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  const ExerciseState& state = workspace.exercise;
  const auto chip = [&](const char* id, const std::string& text, bool on = false) {
    return widgets.chip(id, take_left(row, std::min(widgets.chip_width(text), row.width()), chip_gap), text, on);
  };
  const Count hints = std::ssize(workspace.scene.exercise->hints);
  if (state.progress.hints_shown < hints &&
      chip("hint", fmt::format("Hint {} of {}", state.progress.hints_shown + 1, hints)))
    send(ExerciseAction::show_hint);
  if (chip("start_over", "Start over")) send(ExerciseAction::start_over);
  if (chip("attempt_file", state.file.empty() ? "Use my editor…" : state.file.filename().string(), !state.file.empty()))
    send(FileAction::choose_attempt_file);
  widgets.tooltip("Work in a .cu file of your own. Each save is marked.");
}

/// The card keeps its height whatever it says, so that the editor stays where it is.
void verdict_card(const Context& context, const Box& card) {
  constexpr std::size_t most_lines = 4;
  const auto& [widgets, workspace, input, send] = context;
  const Theme& theme = widgets.theme;
  const ExerciseState& state = workspace.exercise;
  const Exercise& exercise = *workspace.scene.exercise;
  const bool is_marked = state.mark && !state.is_marking;
  const bool is_untouched = workspace.scene.source == exercise.starter;
  const Swatch swatch = is_marked && state.mark->passed ? theme.hues[1]
                        : is_marked && !is_untouched    ? theme.illegal
                                                        : Swatch{theme.paper, theme.muted};
  widgets.painter.paint(Rect{card, mix(swatch.pale, theme.paper, 0.5), {swatch.strong}, control_radius});
  Box inside = inset(card, control_gap, small_gap);
  Box head = take_top(inside, chip_height, row_gap);
  const auto button = [&](const char* id, const std::string& text, Emphasis emphasis) {
    return widgets.button(id, take_right(head, widgets.button_width_for(text), chip_gap), text, emphasis);
  };
  if (is_marked && state.mark->failure &&
      button("failure", "Show " + size_text(state.mark->failure->scene.data), Emphasis::plain))
    send(ExerciseAction::show_failure);
  const bool has_next = !exercise.name.empty() && exercise.name != exercise_names.back();
  if (is_marked && state.mark->passed && has_next && button("next_exercise", "Next exercise", Emphasis::primary))
    send(ExerciseAction::next);
  widgets.label(head,
                {!is_marked           ? "Marking…"
                 : state.mark->passed ? "Passed"
                                      : "Not passed yet",
                 Font::sans_bold, swatch.strong},
                Align::left, heading_text);
  if (!state.mark) return;
  const Span reason{on_one_line(state.mark->reason), Font::sans, is_marked ? theme.ink : theme.muted};
  widgets.draw([&](Pen& pen) {
    pen.paragraph({pen.shortened(reason, tiny_text, inside.width() * (most_lines - 0.6))}, inside, small_text,
                  most_lines);
  });
  widgets.area("verdict", inside);
  widgets.tooltip(state.mark->reason);
}

}  // namespace

void exercise_panel(const Context& context, Box& box) {
  constexpr double verdict_height = 112;
  const Exercise& exercise = *context.workspace.scene.exercise;
  exercise_words(context, box);
  box.top += tiny_gap;
  exercise_buttons(context, take_top(box, chip_height, button_gap));
  if (exercise.name.empty() && exercise.compiled.empty())
    author_menu(context, take_top(box, control_height, button_gap));
  verdict_card(context, take_top(box, verdict_height, control_gap));
}

}  // namespace gridscope::ui
