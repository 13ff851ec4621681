#include "app/ui/panels/canvas.hpp"

#include <numbers>
#include <utility>

#include "app/figure/stages.hpp"
#include "app/figure/views.hpp"

namespace gridscope::ui {
namespace {

constexpr double octaves_per_notch = 0.5;
constexpr double radians_per_unit = 0.008;
constexpr double flight_seconds = 0.35;
constexpr double fade_seconds = 0.25;
constexpr double zoom_seconds = 0.07;

/// The zoom changes evenly. The centre moves so that the destination stays in view all the way.
Camera between(const Camera& from, const Camera& to, double share) {
  if (share >= 1) return to;
  const double zoom = from.zoom * std::pow(to.zoom / from.zoom, share);
  const double spread = 1 / to.zoom - 1 / from.zoom;
  const double moved = std::abs(spread) < 1e-9 ? share : (1 / zoom - 1 / from.zoom) / spread;
  return {zoom, from.centre + (to.centre - from.centre) * moved};
}

void volume_controls(Widgets& widgets, Orbit& orbit, const Box& panel) {
  constexpr double widest_control = 240;
  constexpr double label_width = 66;
  Box row{panel.left, panel.bottom + tiny_gap, panel.right, panel.bottom + volume_controls_height};
  const double width = std::min(row.width() / 2, widest_control) - card_padding;
  for (const auto& [name, value] : {std::pair{"Pull apart", &orbit.pulled_apart}, {"Cut away", &orbit.cut_away}}) {
    Box part = take_left(row, width, card_padding);
    widgets.label(part.cut_left(label_width), widgets.muted(name), Align::left, small_text);
    *value = widgets.slider(name, part, *value).value_or(*value);
  }
}

}  // namespace

void Canvas::show(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  View view = workspace.view;
  if ((input.dragging_slider || workspace.sweep) && figure_data_) view.held = layout_.arrangement;
  refresh(context, view, box);
  if (!figure_data_) return;
  const View before = view;
  input.hovered.reset();
  for (std::size_t i = 0; i < layout_.panels.size() && !workspace.picking_number; ++i)
    take_pointer(context, view, *layout_.panels[i], i);
  std::optional<Box> lit;
  for (const Button& button : layout_.buttons) {
    if (widgets.area(button.id, button.box) && !workspace.picking_number) send(Edit{button.press});
    if (ImGui::IsItemHovered()) lit = button.box;
  }
  start_wanted_move(view);
  animate(view);
  refresh(context, view, box);

  if (fade_) {
    widgets.painter.paint(fade_->from);
    widgets.fill(box.grown(small_gap), widgets.theme.paper.faded(fade_->progress * fade_->progress));
  }
  widgets.painter.paint(layout_.figure, fade_ ? fade_->progress : 1);
  if (lit) widgets.painter.paint(Rect{.box = *lit, .stroke = {widgets.theme.accent}, .radius = control_radius - 2});
  const std::optional<Item> chosen = input.pointed_at(view);
  const FocusOn on = chosen ? FocusOn::choice : FocusOn::example;
  widgets.draw([&](Pen& pen) {
    draw_focus(pen, layout_, staged(focus_in(*figure_data_, workspace.shown_view(), chosen), on, view),
               input.hovered && input.hovered != view.selected ? widgets.theme.accent : widgets.theme.ink);
  });
  for (const auto& panel : layout_.panels) {
    if (panel->camera_id() == CameraId::volume) volume_controls(widgets, view.orbit, panel->box);
  }
  if (view == before) return;
  send(Edit{[view, before](Document& document) {
    document.view.cameras = view.cameras;
    document.view.orbit = view.orbit;
    if (view.selected != before.selected) document.view.selected = view.selected;
  }});
}

void Canvas::stop_moving() {
  wanted_ = {};
  zoom_.reset();
  flight_.reset();
}

void Canvas::refresh(const Context& context, const View& view, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  if (!workspace.results.figure_data ||
      (figure_data_ == workspace.results.figure_data && pinned_ == workspace.pinned_data && view_ == view &&
       box_ == box && ink_ == widgets.theme.ink))
    return;
  if (figure_data_ && (view_.stage != view.stage || view_.question != view.question))
    fade_ = {std::move(layout_.figure), 0};
  pinned_ = workspace.pinned_data;
  layout_ = lay_out_view(*workspace.results.figure_data, view, box, widgets.fonts, widgets.theme, pinned_.get());
  figure_data_ = workspace.results.figure_data;
  view_ = view;
  box_ = box;
  ink_ = widgets.theme.ink;
}

void Canvas::move_camera(View& view, const Point& anchor, double factor, const Point& shift) const {
  const Panel* panel = layout_.panel_at(anchor);
  if (const std::optional<CameraId> id = panel != nullptr ? panel->camera_id() : std::nullopt) {
    view.camera(*id) = panel->moved(anchor, factor, shift);
  }
}

void Canvas::take_pointer(const Context& context, View& view, const Panel& panel, std::size_t number) {
  const auto& [widgets, workspace, input, send] = context;
  const ImGuiIO& io = ImGui::GetIO();
  const bool released = widgets.area(fmt::format("panel.{}", number), panel.box, ImGuiButtonFlags_MouseButtonMask_);
  const Point pointer = widgets.painter.units(io.MousePos);
  if (ImGui::IsItemHovered()) input.hovered = panel.pick(pointer);
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    zoom_ = {pointer, (zoom_ ? zoom_->octaves : 0) + io.MouseWheel * octaves_per_notch};
    flight_.reset();
  }

  const bool was_dragged = io.MouseDragMaxDistanceSqr[0] >= io.MouseDragThreshold * io.MouseDragThreshold;
  if (released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !was_dragged) view.selected = input.hovered;
  for (const ImGuiMouseButton button : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(button)) continue;
    const Point shift = widgets.painter.units(io.MouseDelta);
    if (panel.camera_id() == CameraId::volume && button == ImGuiMouseButton_Left && !io.KeyShift) {
      view.orbit.yaw = std::remainder(view.orbit.yaw - shift.x * radians_per_unit, 2 * std::numbers::pi);
      view.orbit.pitch = std::clamp(view.orbit.pitch + shift.y * radians_per_unit, -steepest_pitch, steepest_pitch);
    } else if (shift != Point()) {
      move_camera(view, panel.box.centre(), 1, shift);
    }
    input.hovered.reset();
    flight_.reset();
  }
}

void Canvas::start_wanted_move(const View& view) {
  const auto [item, octaves, fit] = std::exchange(wanted_, {});
  if (octaves != 0) {
    const Item thread{Item::Kind::thread, subject_of(*figure_data_, view)};
    const auto panel =
        std::ranges::find_if(layout_.panels, [](const auto& each) { return each->camera_id() == CameraId::threads; });
    if (panel != layout_.panels.end()) {
      const std::vector<Point> outline = (*panel)->outline(thread);
      zoom_ = {outline.empty() ? (*panel)->box.centre() : bounds_of(outline).centre(), real(octaves)};
    }
  }
  if (!fit && !item) return;
  Flight flight{view.cameras, view.cameras, 0};
  for (Camera& camera : flight.to) camera = fit ? Camera{.centre = camera.centre} : camera;
  if (item) {
    const Focus focus = focus_on(*figure_data_, item);
    std::vector<Item> shown;
    if (!focus.elements.empty()) shown.push_back({Item::Kind::element, focus.elements.front()});
    if (focus.thread) shown.push_back({Item::Kind::thread, *focus.thread});
    // The item itself comes last, so that it decides where two panels share a camera.
    shown.push_back(*item);
    for (const Item& each : shown) {
      for (const auto& panel : layout_.panels) {
        const std::optional<Camera> camera = panel->showing(each);
        const std::optional<CameraId> id = panel->camera_id();
        if (camera && id) flight.to[static_cast<std::size_t>(*id)] = *camera;
      }
    }
  }
  flight_ = flight;
  zoom_.reset();
}

void Canvas::animate(View& view) {
  // After a pause, ImGui counts the whole pause as the time of one frame.
  const double seconds = std::min(ImGui::GetIO().DeltaTime, 0.05F);
  if (fade_) fade_->progress += seconds / fade_seconds;
  if (fade_ && fade_->progress >= 1) fade_.reset();
  if (zoom_) {
    const double octaves =
        std::abs(zoom_->octaves) < 0.02 ? zoom_->octaves : zoom_->octaves * (1 - std::exp(-seconds / zoom_seconds));
    move_camera(view, zoom_->anchor, std::exp2(octaves), {});
    zoom_->octaves -= octaves;
    if (zoom_->octaves == 0) zoom_.reset();
  }
  if (flight_) {
    const double time = flight_->progress = std::min(1.0, flight_->progress + seconds / flight_seconds);
    for (std::size_t i = 0; i < view.cameras.size(); ++i) {
      view.cameras[i] = between(flight_->from[i], flight_->to[i], time * time * (3 - 2 * time));
    }
    if (time == 1) flight_.reset();
  }
}

}  // namespace gridscope::ui
