#include "app/figure/walk.hpp"

namespace gridscope {

Count place_in_walk(const View& view) {
  return view_type(view.kind).has_stages ? static_cast<Count>(view.stage) : view.step;
}

void go_in_walk(View& view, Count place) {
  view_type(view.kind).has_stages ? void(view.stage = static_cast<Stage>(place)) : void(view.step = place);
}

Range whole_walk(const FigureData* figure_data, const View& view) {
  const ViewType& type = view_type(view.kind);
  if (type.has_stages) return {0, std::ssize(stage_names)};
  if (type.place == nullptr || figure_data == nullptr || !is_drawable(*figure_data, view)) return {0, 0};
  return {1, type.place(*figure_data, view).count + 1};
}

Range walk_of_step(const FigureData* figure_data, const Slide& step, const Slide* next) {
  const Range whole = whole_walk(figure_data, step.view);
  const Count first = place_in_walk(step.view);
  Count end = step.view.still || first < whole.begin ? 0 : whole.end;
  if (next != nullptr && next->scene == step.scene && next->view.kind == step.view.kind) {
    Count shown = place_in_walk(next->view);
    while (view_type(step.view.kind).has_stages && shown > 0 && !next->view.shows(static_cast<Stage>(shown))) --shown;
    if (shown >= first) end = std::min(end, shown);
  }
  return {first, std::max(end, first + 1)};
}

}  // namespace gridscope
