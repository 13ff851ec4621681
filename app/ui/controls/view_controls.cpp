#include "app/ui/controls/view_controls.hpp"

#include "app/figure/parts/columns.hpp"
#include "app/figure/views.hpp"
#include "app/ui/state/navigation.hpp"

namespace gridscope::ui {
namespace {

/// Shows "‹ name ›". Returns the direction that was clicked, or 0.
int stepper(Widgets& widgets, Box& row, const std::string& name, const char* tip) {
  constexpr double arrow_width = 28;
  int direction = 0;
  if (widgets.button(name + ".back", row.cut_left(arrow_width), "‹")) direction = -1;
  widgets.tooltip(tip);
  widgets.label(row.cut_left(widgets.chip_width(name)), widgets.plain(name), Align::centre, body_text);
  if (widgets.button(name + ".next", take_left(row, arrow_width, group_gap), "›")) direction = 1;
  widgets.tooltip(tip);
  return direction;
}

void item_stepper(const Context& context, Box& row, const std::string& name) {
  if (const int direction = stepper(context.widgets, row, name, "Keys: PageUp and PageDown"); direction != 0)
    context.send(Move{Move::Through::view_items, direction});
}

void stride_stepper(const Context& context, Box& row, const std::string& name, const char* tip) {
  if (const int direction = stepper(context.widgets, row, name, tip); direction != 0)
    context.send(Move{Move::Through::view_strides, direction});
}

void card_menu(const Context& context, Box& row) {
  constexpr double menu_width = 300;
  const auto& [widgets, workspace, input, send] = context;
  const EngineUsed& engine = workspace.results.engine;
  std::vector<MenuItem> items = {
      {widgets.plain(engine.gpu ? "This GPU: " + engine.note : "This GPU"), "measured", engine.gpu}};
  for (std::size_t i = 1; i < card_names.size(); ++i) {
    const Card card = model_card(static_cast<CardChoice>(i));
    items.push_back({widgets.plain("A model: " + card.name), fmt::format("{} SMs", card.sms)});
  }
  const int current = std::max(static_cast<int>(workspace.view.card), engine.gpu ? 0 : 1);
  const Box box = take_left(row, std::min(row.width(), menu_width), group_gap);
  if (const std::optional<int> chosen = widgets.menu("card", box, items[current].label, items, current))
    send(Edit{[card = static_cast<CardChoice>(*chosen)](Document& document) { document.view.card = card; }});
}

void steps_controls(const Context& context, const StepPlace& place, Box row) {
  constexpr double scope_width = 124;
  constexpr double room_for_scope = 240;
  const auto& [widgets, workspace, input, send] = context;
  if (place.count < 2)
    return widgets.label(row, widgets.muted("Click a result to follow its thread and its block."), Align::left,
                         small_text);
  if (widgets.button("play", take_left(row, narrow_button_width, group_gap), workspace.next_step_at ? "Pause" : "Play",
                     Emphasis::primary))
    send(Action::toggle_play);
  widgets.tooltip("Key: Y");
  item_stepper(context, row, std::string(view_type(workspace.view.kind).step_name));
  if (workspace.view.kind == ViewKind::steps) {
    stride_stepper(context, row, "barrier", "Keys: I and J");
    const std::array<std::string, 2> scopes = {"Block", "Warp"};
    if (row.width() > room_for_scope &&
        widgets.segments("scope", take_right(row, scope_width, group_gap), scopes, workspace.view.one_warp ? 1 : 0))
      send(Edit{[](Document& document) { document.view.one_warp = !document.view.one_warp; }});
  }
  const double last = real(place.count - 1);
  const std::optional<double> share = widgets.slider("step", row, real(place.at - 1) / last);
  if (!share) return;
  send(Edit{[step = std::lround(*share * last) + 1](Workspace& next) {
    next.view.step = step;
    next.next_step_at.reset();
    next.walk_start.reset();
  }});
}

void memory_controls(const Context& context, const FigureData& figure_data, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  if (const int direction = stepper(widgets, row, "warp", "Go to the previous or the next warp."); direction != 0) {
    const auto thread =
        thread_of_next_warp(figure_data.launch(), subject_of(figure_data, workspace.shown_view()), direction);
    send(Edit{[thread](Document& document) { document.view.selected = thread; }});
  }
  stride_stepper(context, row, "request", "Show the other requests that this warp makes here.  Keys: I and J");
  if (row.width() < button_width || !widgets.button("worst", row.cut_left(button_width), "Worst")) return;
  send(Edit{[](Document& document) {
    document.view.selected.reset();
    document.view.request = 0;
  }});
}

}  // namespace

void view_controls(const Context& context, Box row) {
  const auto& [widgets, workspace, input, send] = context;
  const ViewKind kind = workspace.view.kind;
  if (view_type(kind).uses_card) card_menu(context, row);
  const FigureData* figure_data = data_for_view(workspace);
  if (figure_data == nullptr) return;
  if (const auto place = view_type(kind).place)
    return steps_controls(context, place(*figure_data, workspace.view), row);
  if (kind == ViewKind::shapes)
    return widgets.label(row, widgets.muted("Click a row to launch with that block."), Align::left, small_text);
  item_stepper(context, row, std::string(view_type(kind).step_name));
  if (kind == ViewKind::memory) memory_controls(context, *figure_data, row);
  if (kind == ViewKind::warps && figure_data->report.counts.divergent_warps > 0) {
    if (widgets.button("divergent", row.cut_left(long_button_width), "Next divergent"))
      send(Move{Move::Through::view_strides, 1});
    widgets.tooltip("Key: J");
  }
}

}  // namespace gridscope::ui
