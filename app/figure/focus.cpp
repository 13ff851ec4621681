#include "app/figure/focus.hpp"

#include "app/analysis/landmarks.hpp"

namespace gridscope {
namespace {

constexpr std::size_t most_rings = 64;
/// A ring around a cell too small to see is drawn this large.
constexpr double smallest_ring = 11;

Box ring_around(const std::vector<Point>& outline) {
  const Box box = bounds_of(outline);
  return Box::around(box.centre(), std::max(box.width(), smallest_ring), std::max(box.height(), smallest_ring));
}

void draw_rings(Pen& pen, const Layout& layout, const Item& item, const Stroke& stroke) {
  for (const auto& panel : layout.panels) {
    const std::vector<Point> outline = panel->outline(item);
    if (outline.empty()) continue;
    const Box ring = ring_around(outline);
    const bool slanted = panel->camera_id() == CameraId::volume && bounds_of(outline).width() >= smallest_ring;
    const Stroke own = panel->hides(item) ? Stroke{stroke.colour, 1.4, true} : stroke;
    for (const Stroke& layer : {Stroke{pen.theme.paper.faded(own.dashed ? 0 : 1), stroke.width + 2}, own}) {
      if (slanted) {
        pen.add(Path{outline, layer, true});
      } else {
        pen.add(Rect{.box = ring, .stroke = layer, .radius = std::min({5.0, ring.width() / 5, ring.height() / 5})});
      }
    }
  }
}

/// Runs along the edges of rows, where it crosses no label, and changes level in the gutter between the panels.
void draw_link(Pen& pen, const Box& from, const Box& to, const Interval& gutter, const Stroke& stroke) {
  constexpr int segments = 12;
  std::vector<Point> points = {{from.right, from.bottom}};
  for (int i = 0; i <= segments; ++i) {
    const double t = real(i) / segments;
    points.push_back({std::lerp(std::max(gutter.from, from.right + 1), gutter.to, t),
                      std::lerp(from.bottom, to.bottom, t * t * (3 - 2 * t))});
  }
  points.push_back({std::max(to.left - 12, gutter.to + 1), to.bottom});
  points.push_back({to.left - 1, to.bottom - std::min(to.height() / 2, 7.0)});
  pen.arrow(std::move(points), stroke, 8);
}

}  // namespace

Focus focus_on(const Picture& picture, const std::optional<Item>& item) {
  const std::optional<std::size_t> array = picture.report.counts.main_array;
  Focus focus;
  if (item && item->kind == Item::Kind::element && array && item->number < picture.planes->data.tiling.count) {
    const record::Mark mark = picture.trace.mark_of(*array, item->number);
    focus.elements = {item->number};
    if (mark == 0) focus.untouched_element = item->number;
    if (mark != 0) focus.thread = record::owner_of(mark);
    if ((mark & record::several_writers) != 0) focus.rivals = picture.trace.writers_in_detail(*array, item->number);
    std::erase(focus.rivals, focus.thread);
    if (focus.rivals.size() > most_rings) focus.rivals.resize(most_rings);
    return focus;
  }
  const bool exists = item && item->kind == Item::Kind::thread && item->number < picture.launch().threads();
  focus.thread = exists ? item->number : example_thread(picture.trace, picture.report.counts);
  for (const Touch& touch : picture.targets_of(*focus.thread)) {
    if (focus.elements.size() < most_rings) focus.elements.push_back(touch.element);
  }
  return focus;
}

Story story_of(const Picture& picture, const Focus& focus) {
  if (focus.thread) return thread_story(picture.trace, *focus.thread);
  return untouched_element_story(picture.trace, picture.report.counts.main_array.value_or(0),
                                 focus.untouched_element.value_or(0));
}

void draw_focus(Pen& pen, const Layout& layout, const Focus& focus, const Colour& colour) {
  if (layout.linked && focus.thread && !focus.elements.empty()) {
    const Panel& threads = *layout.panels[layout.linked->first];
    const Panel& data = *layout.panels[layout.linked->second];
    const std::vector<Point> from = threads.outline({Item::Kind::thread, *focus.thread});
    const std::vector<Point> to = data.outline({Item::Kind::element, focus.elements.front()});
    const Interval gutter{threads.box.right + 2, data.box.left - 26};
    if (!from.empty() && !to.empty()) draw_link(pen, ring_around(from), ring_around(to), gutter, {colour, 1.5});
  }
  for (const Count rival : focus.rivals)
    draw_rings(pen, layout, {Item::Kind::thread, rival}, {pen.theme.illegal.strong, 2});
  if (focus.thread) draw_rings(pen, layout, {Item::Kind::thread, *focus.thread}, {colour, 2.4});
  for (const Count element : focus.elements) draw_rings(pen, layout, {Item::Kind::element, element}, {colour, 2.4});
}

}  // namespace gridscope
