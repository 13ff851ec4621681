#include "app/page/actions.hpp"

#include <numbers>

#include "app/figure/walk.hpp"

namespace gridscope::page {
namespace {

/// The address shows a camera's numbers, so they are kept short.
double rounded(double value) { return std::round(value * 1000) / 1000; }

void set_camera(View& view, CameraId id, const Camera& camera) {
  view.camera(id) = {rounded(camera.zoom), {rounded(camera.centre.x), rounded(camera.centre.y)}};
}

State presented(int direction, State state, const Document& document, const Picture* picture) {
  View& view = state.slide.view;
  if (view.question != Question::none && direction > 0) {
    view.question = Question::none;
    return state;
  }
  const FigureData* figure_data = picture != nullptr ? &picture->figure_data : nullptr;
  const Count steps = std::ssize(document.lecture);
  const Count step = state.start.step;
  const Slide& stored = slide_at(document, state.start);
  const Range walk = steps == 0 ? whole_walk(figure_data, view)
                     : view.kind != stored.view.kind
                         ? Range{0, 0}
                         : walk_of_step(figure_data, stored, step < steps ? &document.lecture[step] : nullptr);
  if (const Count place = place_in_walk(view) + direction; place >= walk.begin && place < walk.end) {
    go_in_walk(view, place);
  } else if (steps > 0 && step + direction >= first_step(document) && step + direction <= steps) {
    state.start = {.step = step + direction};
    state.slide = slide_at(document, state.start);
  }
  return state;
}

void click(const Point& at, const Picture& picture, Slide& slide) {
  const std::vector<Button>& buttons = picture.layout().buttons;
  const auto button = std::ranges::find_if(buttons, [&](const Button& each) { return each.box.contains(at); });
  button != buttons.end() ? button->press(slide) : void(slide.view.selected = picture.item_at(at));
}

void drag(const Point& from, const Point& shift, const Picture& picture, View& view) {
  constexpr double radians_per_unit = 0.008;
  const Panel* panel = picture.layout().panel_at(from);
  const std::optional<CameraId> id = panel != nullptr ? panel->camera_id() : std::nullopt;
  if (id == CameraId::volume) {
    view.orbit.yaw = rounded(std::remainder(view.orbit.yaw - shift.x * radians_per_unit, 2 * std::numbers::pi));
    view.orbit.pitch =
        rounded(std::clamp(view.orbit.pitch + shift.y * radians_per_unit, -steepest_pitch, steepest_pitch));
  } else if (id) {
    set_camera(view, *id, panel->moved(panel->box.centre(), 1, shift));
  }
}

void zoom(const Action& action, const Picture& picture, View& view) {
  const Focus focus = focus_in(picture.figure_data, view, view.selected);
  for (const auto& panel : picture.layout().panels) {
    const std::optional<CameraId> id = panel->camera_id();
    if (!id || (action.at && !panel->box.contains(*action.at))) continue;
    std::vector<Point> outline = panel->outline({Item::Kind::thread, focus.thread.value_or(0)});
    if (outline.empty() && !focus.elements.empty())
      outline = panel->outline({Item::Kind::element, focus.elements.front()});
    const Point anchor = action.at.value_or(outline.empty() ? panel->box.centre() : bounds_of(outline).centre());
    set_camera(view, *id, panel->moved(anchor, std::exp2(action.amount), {}));
  }
}

void move_selection(Count threads, const Picture& picture, View& view) {
  const Count thread = subject_of(picture.figure_data, picture.shown_view()) + threads;
  const Item item{Item::Kind::thread, std::clamp<Count>(thread, 0, picture.figure_data.launch().threads() - 1)};
  view.selected = item;
  for (const auto& panel : picture.layout().panels) {
    const std::optional<CameraId> id = panel->camera_id();
    const std::optional<Camera> camera = panel->showing(item);
    if (id && camera && view.camera(*id).zoom > 1 && panel->outline(item).empty()) set_camera(view, *id, *camera);
  }
}

}  // namespace

State after(const Action& action, State state, const Document& document, const Picture* picture) {
  using enum Action::Kind;
  if (action.kind == present) return presented(action.amount, std::move(state), document, picture);
  if (picture == nullptr) return state;
  View& view = state.slide.view;
  const Point at = action.at.value_or(Point());
  switch (action.kind) {
    case show:
    case hover:
    case present: break;
    case click: page::click(at, *picture, state.slide); break;
    case drag: page::drag(at, action.shift, *picture, view); break;
    case zoom: page::zoom(action, *picture, view); break;
    case fit: view.cameras = {}; break;
    case move_thread: move_selection(action.amount, *picture, view); break;
    case move_block: move_selection(action.amount * picture->figure_data.launch().block_size(), *picture, view); break;
    case unselect: view.selected.reset(); break;
    case advance:
      if (!is_drawable(picture->figure_data, view)) break;
      view = picture->shown_view();
      view.held.reset();
      view_type(view.kind).advance(picture->figure_data, view, action.amount);
  }
  return state;
}

}  // namespace gridscope::page
