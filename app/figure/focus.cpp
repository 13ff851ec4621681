#include "app/figure/focus.hpp"

#include <algorithm>
#include <tuple>

namespace gridscope {
namespace {

constexpr std::size_t most_rings = 256;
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

/// Joins each box to the one before it where the two make a rectangle.
std::vector<Box> joined(const std::vector<Box>& boxes) {
  constexpr double slack = 1;
  std::vector<Box> all;
  for (const Box& box : boxes) {
    Box* const last = all.empty() ? nullptr : &all.back();
    const auto near = [&](double Box::* side) { return std::abs(last->*side - box.*side) < slack; };
    const bool meets = last != nullptr && !last->grown(slack).within(box).empty() &&
                       ((near(&Box::top) && near(&Box::bottom)) || (near(&Box::left) && near(&Box::right)));
    meets ? void(*last = last->including(box.origin()).including({box.right, box.bottom})) : all.push_back(box);
  }
  return all;
}

/// A row, a column or a stencil gets one outline.
void draw_areas(Pen& pen, const Layout& layout, const std::vector<Item>& items, const Colour& fill,
                const Stroke& stroke) {
  for (const auto& panel : layout.panels) {
    std::vector<Box> boxes;
    for (const Item& item : items) {
      if (const std::vector<Point> outline = panel->outline(item); !outline.empty())
        boxes.push_back(bounds_of(outline));
    }
    for (const Box& box : joined(joined(boxes))) {
      const Box seen = Box::around(box.centre(), std::max(box.width(), 3.0), std::max(box.height(), 3.0));
      pen.add(Rect{seen, fill, stroke, std::min({3.0, seen.width() / 5, seen.height() / 5})});
    }
  }
}

void add_accesses(const FigureData& figure_data, Count thread, Focus& focus) {
  const std::optional<ThreadDetail> detail = figure_data.trace.detail_of(thread);
  if (!detail) return;
  for (const Touch& touch : figure_data.trace.touches(*detail))
    (touch.writes() ? focus.writes : focus.reads).push_back(figure_data.item_of(thread, touch));
  for (std::vector<Item>* items : {&focus.reads, &focus.writes}) {
    std::ranges::sort(*items, {}, [](const Item& item) { return std::tie(item.array, item.number); });
    items->erase(std::ranges::unique(*items).begin(), items->end());
  }
}

Focus focus_on_element(const FigureData& figure_data, const Item& item, const Location& location) {
  const bool global = figure_data.launch().arrays[location.array].space == record::Space::global;
  const record::Mark mark = figure_data.trace.mark_of(location.array, location.element);
  Focus focus;
  if (item.array.empty()) focus.elements = {item.number};
  if (!global || (mark & record::several_threads) != 0) focus.others = figure_data.visitors_of(item);
  if (mark != 0) focus.thread = record::owner_of(mark);
  if (!global && !focus.others.empty()) focus.thread = std::ranges::max(focus.others, {}, &Visitor::access).thread;
  const bool one_thread = global ? (mark & record::several_threads) == 0 : focus.others.size() == 1;
  // Several writers are a mistake, and the explanation of one writer shows it best.
  if (!focus.thread || (!one_thread && (mark & record::several_writers) == 0)) focus.element = item;
  if (focus.thread && one_thread) add_accesses(figure_data, *focus.thread, focus);
  if (std::ranges::count(focus.reads, item) + std::ranges::count(focus.writes, item) == 0) focus.writes.push_back(item);
  return focus;
}

/// The link runs along the edges of rows, where it crosses no label. It changes level in the gutter between the panels.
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

Focus focus_on(const FigureData& figure_data, const std::optional<Item>& item) {
  if (const std::optional<Location> location = item ? figure_data.location_of(*item) : std::nullopt)
    return focus_on_element(
        figure_data,
        {item->kind, item->number, location->array == figure_data.report.counts.main_array ? "" : item->array},
        *location);
  const bool exists = item && item->kind == Item::Kind::thread && item->number < figure_data.launch().threads();
  const Count thread = exists ? item->number : figure_data.report.example;
  Focus focus{thread};
  for (const Touch& touch : figure_data.targets_of(thread)) {
    if (focus.elements.size() < most_rings) focus.elements.push_back(touch.element);
  }
  add_accesses(figure_data, thread, focus);
  return focus;
}

Count block_in_view(const FigureData& figure_data, const View& view) {
  const std::optional<Location> location = view.selected ? figure_data.location_of(*view.selected) : std::nullopt;
  if (view.selected && location && figure_data.launch().arrays[location->array].space != record::Space::global)
    return view.selected->number / block_item_stride;
  return figure_data.launch().block_of(
      focus_on(figure_data, view.selected).thread.value_or(figure_data.report.example));
}

Explanation explanation_of(const FigureData& figure_data, const Focus& focus) {
  const std::optional<Location> location = focus.element ? figure_data.location_of(*focus.element) : std::nullopt;
  if (!location) return explain_thread(figure_data.trace, focus.thread.value_or(0));
  // The owner is known from the summary, even where it has no detail yet.
  std::vector<Visitor> visitors = focus.others;
  if (visitors.empty() && focus.thread)
    visitors.push_back(
        {*focus.thread, record::strongest_access(figure_data.trace.mark_of(location->array, location->element))});
  return explain_element(figure_data.trace, location->array, location->element, visitors);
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
  const Colour& accent = pen.theme.accent;
  draw_areas(pen, layout, focus.reads, accent.faded(0.2), {accent, 1.6});
  for (const auto& panel : layout.panels) panel->emphasise(pen, focus, colour);
  std::vector<Item> sharers;
  std::size_t rivals = 0;
  for (const auto& [other, access] : focus.others) {
    if (focus.element) sharers.push_back({Item::Kind::thread, other});
    if (!focus.element && other != focus.thread && access == record::Access::write && rivals++ < most_rings)
      draw_rings(pen, layout, {Item::Kind::thread, other}, {pen.theme.illegal.strong, 2});
  }
  draw_areas(pen, layout, sharers, accent.faded(0.2), {accent, 1.6});
  if (focus.thread && !focus.element) draw_rings(pen, layout, {Item::Kind::thread, *focus.thread}, {colour, 2.4});
  if (focus.writes.size() > 4) return draw_areas(pen, layout, focus.writes, {}, {colour, 2});
  for (const Item& item : focus.writes) draw_rings(pen, layout, item, {colour, 2.4});
}

}  // namespace gridscope
