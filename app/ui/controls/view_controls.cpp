#include "app/ui/controls/view_controls.hpp"

#include <imgui.h>

#include "app/analysis/divergence.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/memory/memory.hpp"

namespace gridscope::ui {
namespace {

constexpr double gap = 8;
constexpr double seconds_per_step = 0.7;
constexpr double longest_play = 45;

/// Null unless the view can be drawn from it.
const FigureData* drawable(const Workspace& workspace) {
  const FigureData* figure_data = workspace.results.figure_data.get();
  return figure_data != nullptr && workspace.view.kind != ViewKind::mapping && is_drawable(*figure_data, workspace.view)
             ? figure_data
             : nullptr;
}

/// Null in the other views.
const StepHistory* step_history_in(const Workspace& workspace) {
  const FigureData* figure_data = drawable(workspace);
  return figure_data != nullptr && workspace.view.kind == ViewKind::steps ? figure_data->analyses.history.get()
                                                                          : nullptr;
}

/// "‹ name ›". Returns the direction that was clicked, or 0.
int stepper(Widgets& widgets, Box& row, const std::string& name, const char* tip) {
  int direction = 0;
  if (widgets.button(name + ".back", row.cut_left(28), "‹")) direction = -1;
  widgets.tooltip(tip);
  widgets.label(row.cut_left(widgets.chip_width(name)), {name, Font::sans, widgets.theme.ink}, Align::centre, 14);
  if (widgets.button(name + ".next", row.cut_left(28), "›")) direction = 1;
  widgets.tooltip(tip);
  row.left += 2 * gap;
  return direction;
}

void card_menu(Widgets& widgets, Workspace& workspace, Box& row) {
  const EngineUsed& engine = workspace.results.engine;
  std::vector<MenuItem> items = {
      {{engine.gpu ? "This GPU: " + engine.note : "This GPU", Font::sans, widgets.theme.ink}, "measured", engine.gpu}};
  for (std::size_t i = 1; i < card_names.size(); ++i) {
    const Card card = model_card(static_cast<CardChoice>(i));
    items.push_back({{"A model: " + card.name, Font::sans, widgets.theme.ink}, fmt::format("{} SMs", card.sms)});
  }
  const int current = std::max(static_cast<int>(workspace.view.card), engine.gpu ? 0 : 1);
  if (const std::optional<int> chosen =
          widgets.menu("card", row.cut_left(std::min(row.width(), 300.0)), items[current].label, items, current))
    workspace.view.card = static_cast<CardChoice>(*chosen);
  row.left += 2 * gap;
}

void transport(Widgets& widgets, Workspace& workspace, const StepHistory& history, Box row) {
  View& view = workspace.view;
  if (widgets.button("play", row.cut_left(64), workspace.next_step_at ? "Pause" : "Play", true)) toggle_play(workspace);
  widgets.tooltip("Key: Y");
  row.left += 2 * gap;
  if (const int way = stepper(widgets, row, "line", "Keys: PageUp and PageDown")) advance_view(workspace, way);
  if (const int way = stepper(widgets, row, "barrier", "Keys: I and J")) stride_view(workspace, way);
  if (row.width() > 240) {
    const std::array<std::string, 2> scopes = {"Block", "Warp"};
    if (const std::optional<int> scope = widgets.segments("scope", row.cut_right(124), scopes, view.one_warp ? 1 : 0))
      view.one_warp = scope == 1;
    row.right -= 2 * gap;
  }
  const double last = real(std::ssize(history.step_trace.steps) - 1);
  const auto position = static_cast<double>(history.position_of(view.step));
  if (const std::optional<double> share = widgets.slider("step", row, last > 0 ? position / last : 1)) {
    view.step = std::lround(*share * last) + 1;
    workspace.next_step_at.reset();
  }
}

}  // namespace

void view_controls(Widgets& widgets, Workspace& workspace, Box row) {
  View& view = workspace.view;
  if (view.kind == ViewKind::sms || view.kind == ViewKind::shapes) card_menu(widgets, workspace, row);
  const FigureData* figure_data = drawable(workspace);
  if (figure_data == nullptr) return;
  if (const StepHistory* history = step_history_in(workspace)) return transport(widgets, workspace, *history, row);
  if (view.kind == ViewKind::shapes)
    return widgets.label(row, {"Click a row to launch with that block.", Font::sans, widgets.theme.muted}, Align::left,
                         13.5);
  const char* name = view.kind == ViewKind::warps ? "warp" : view.kind == ViewKind::memory ? "access" : "block";
  if (const int way = stepper(widgets, row, name, "Keys: PageUp and PageDown")) advance_view(workspace, way);
  if (view.kind == ViewKind::warps && figure_data->report.counts.divergent_warps > 0) {
    if (widgets.button("divergent", row.cut_left(130), "Next divergent")) stride_view(workspace, 1);
    widgets.tooltip("Key: J");
  }
  if (view.kind != ViewKind::memory) return;
  if (const int way = stepper(widgets, row, "warp", "The warp before or after"))
    view.selected = thread_of_next_warp(figure_data->launch(), subject_of(*figure_data, workspace.shown_view()), way);
  if (const int way = stepper(widgets, row, "request", "The warp’s other requests with this access.  Keys: I and J"))
    stride_view(workspace, way);
  if (row.width() >= 70 && widgets.button("worst", row.cut_left(70), "Worst")) {
    view.selected.reset();
    view.request = 0;
  }
}

void switch_view(Workspace& workspace, ViewKind kind) {
  workspace.view.kind = kind;
  workspace.hovered.reset();
  workspace.next_step_at.reset();
}

void advance_view(Workspace& workspace, int direction) {
  workspace.next_step_at.reset();
  const FigureData* figure_data = drawable(workspace);
  if (figure_data == nullptr) return;
  workspace.view = workspace.shown_view();
  type_of(workspace.view.kind)->advance(*figure_data, workspace.view, direction);
}

void stride_view(Workspace& workspace, int direction) {
  View& view = workspace.view;
  const FigureData* figure_data = drawable(workspace);
  workspace.next_step_at.reset();
  if (figure_data == nullptr) return;
  if (const StepHistory* history = step_history_in(workspace)) {
    const std::size_t from = view.step == 0 && direction > 0 ? 0 : history->position_of(view.step);
    view.step = static_cast<Count>(history->barrier_from(from, direction)) + 1;
  } else if (view.kind == ViewKind::memory) {
    const ShownRequest shown = shown_request(*figure_data, workspace.shown_view());
    if (shown.kept > 0) view.request = (shown.turn + direction + shown.kept) % shown.kept + 1;
  } else if (view.kind == ViewKind::warps) {
    const Launch& launch = figure_data->launch();
    const Count from = launch.warp_of(subject_of(*figure_data, view));
    if (const std::optional<Count> warp = direction > 0 ? next_divergent_warp(figure_data->trace, from + 1)
                                                        : previous_divergent_warp(figure_data->trace, from))
      workspace.go_to({Item::Kind::thread, launch.threads_of_warp(*warp).begin});
  }
}

void toggle_play(Workspace& workspace) {
  const StepHistory* history = step_history_in(workspace);
  if (std::exchange(workspace.next_step_at, std::nullopt) || history == nullptr) return;
  if (history->position_of(workspace.view.step) + 1 == history->step_trace.steps.size()) workspace.view.step = 1;
  workspace.next_step_at = ImGui::GetTime() + seconds_per_step;
}

void play(Workspace& workspace, double seconds) {
  if (workspace.view.kind != ViewKind::steps) workspace.next_step_at.reset();
  const StepHistory* history = step_history_in(workspace);
  if (!workspace.next_step_at || seconds < *workspace.next_step_at || history == nullptr) return;
  const Count steps = std::ssize(history->step_trace.steps);
  workspace.view.step = std::min(static_cast<Count>(history->position_of(workspace.view.step)) + 2, steps);
  workspace.next_step_at = seconds + std::min(seconds_per_step, longest_play / real(steps));
  if (workspace.view.step == steps) workspace.next_step_at.reset();
}

}  // namespace gridscope::ui
