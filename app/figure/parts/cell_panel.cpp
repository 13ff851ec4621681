#include "app/figure/parts/cell_panel.hpp"

#include <algorithm>
#include <set>

#include "app/figure/focus.hpp"

namespace gridscope {
namespace {

bool holds(const PanelCell& panel_cell, const Item& item) {
  return panel_cell.kind == item.kind && item.number >= panel_cell.numbers.begin &&
         item.number < panel_cell.numbers.end && panel_cell.array == item.array;
}

class CellPanel final : public Panel {
 public:
  CellPanel(const Box& area, PanelCells panel_cells) : Panel(area), panel_cells_(std::move(panel_cells)) {}

  std::optional<Item> pick(const Point& at) const override {
    for (const PanelCell& panel_cell : panel_cells_.cells) {
      if (panel_cell.single() && panel_cell.box.contains(at))
        return Item{panel_cell.kind, panel_cell.numbers.begin, panel_cell.array};
    }
    for (const PanelCell& bar : panel_cells_.bars) {
      if (!bar.box.contains(at)) continue;
      const double share = (at.x - bar.box.left) / bar.box.width();
      return Item{bar.kind, bar.numbers.begin + static_cast<Count>(share * real(bar.numbers.end - bar.numbers.begin)),
                  bar.array};
    }
    for (const Link& link : panel_cells_.links) {
      if (link.result && link.result->contains(at)) return Item{Item::Kind::thread, link.thread};
    }
    return std::nullopt;
  }

  std::vector<Point> outline(const Item& item) const override {
    const auto panel_cell =
        std::ranges::find_if(panel_cells_.cells, [&](const PanelCell& each) { return holds(each, item); });
    if (panel_cell == panel_cells_.cells.end()) return {};
    return corners_of(panel_cell->box);
  }

  void emphasise(Pen& pen, const Focus& focus, const Colour& colour) const override {
    if (focus.reads.empty() && focus.writes.empty()) return;
    std::set<std::array<double, 4>> drawn;
    for (const Link& link : panel_cells_.links) {
      if (focus.element ? link.element != *focus.element : link.thread != focus.thread) continue;
      if (link.result) pen.add(Rect{.box = *link.result, .stroke = {colour, 2}, .radius = 3});
      if (link.from != link.to && drawn.insert({link.from.x, link.from.y, link.to.x, link.to.y}).second)
        pen.arrow({link.from, link.to}, {link.reads ? pen.theme.accent : colour, 1.7}, 7.5);
    }
    for (const PanelCell& bar : panel_cells_.bars) {
      draw_ticks(pen, bar, focus.reads, pen.theme.accent);
      draw_ticks(pen, bar, focus.writes, colour);
    }
  }

 private:
  static void draw_ticks(Pen& pen, const PanelCell& bar, const std::vector<Item>& items, const Colour& colour) {
    const double pitch = bar.box.width() / real(bar.numbers.end - bar.numbers.begin);
    double free_from = bar.box.left - 1;
    for (const Item& item : items) {
      const double x = bar.box.left + real(item.number - bar.numbers.begin) * pitch;
      if (!holds(bar, item) || x + pitch < free_from) continue;
      free_from = x + std::max(pitch, 2.0);
      pen.add(Rect{.box = {x, bar.box.top - 2, free_from, bar.box.bottom + 2}, .fill = colour});
    }
  }

  PanelCells panel_cells_;
};

}  // namespace

void add_cell_panel(Layout& layout, const Box& box, PanelCells panel_cells) {
  layout.panels.push_back(std::make_unique<CellPanel>(box, std::move(panel_cells)));
}

}  // namespace gridscope
