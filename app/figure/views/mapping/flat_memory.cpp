#include "app/figure/views/mapping/flat_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/figure/focus.hpp"
#include "app/figure/parts/strip.hpp"

namespace gridscope {
namespace {

/// Returns the element in focus, the ends of its row and of those next to it, and the array's ends.
std::vector<Count> wanted_elements(const ViewContext& context, const Array& array, Count places) {
  const Count width = std::max<Count>(array.shape.size.x, 1);
  const std::vector<Count> own = focus_on(context.figure_data, context.view.selected).elements;
  const Count element = own.empty() || !context.view.shows(Stage::arrows) ? 0 : own.front();
  const Count start = element - element % width;
  return {element,
          start,
          start - 1,
          start + width - 1,
          start + width,
          0,
          array.elements() - 1,
          array.elements(),
          places - 1,
          width - 1,
          width,
          start - width,
          start + 2 * width - 1};
}

void draw_brackets(Pen& pen, const Strip& strip, const Array& array, double y) {
  const Count width = std::max<Count>(array.shape.size.x, 1);
  for (std::size_t first = 0, last = 0; first < strip.bins.size(); first = last + 1) {
    const Count row = strip.bins[first].begin / width;
    const auto is_in_row = [&](std::size_t i) { return (strip.bins[i].end - 1) / width == row; };
    for (last = first; last + 1 < strip.bins.size() && is_in_row(last + 1);) ++last;
    if (!is_in_row(first) || row * width >= array.elements()) continue;
    const Box span{strip.cell(first).left + 3, y, strip.cell(last).right - 3, y};
    pen.add(Path{{{span.left, y + 6}, {span.left, y}, {span.right, y}, {span.right, y + 6}}, {pen.theme.muted, 1}});
    write_in(pen, {span.left - 4, y - 10, span.right + 4, y - 10}, pen.label(fmt::format("row {}", row)),
             text_size::label);
  }
}

}  // namespace

void draw_flat_memory(ViewContext& context, Box box) {
  const ShownArray* shown = context.figure_data.main_shown();
  if (shown == nullptr) return;
  const Array& array = *context.figure_data.main_array();
  const Box whole = box;
  context.pen.heading(box.cut_top(heading_height), array.name + " in memory", {"one line, row after row"});
  const double cell =
      std::max(context.pen.mono_width(std::to_string(shown->places).size(), text_size::label) + 6, 31.0);
  Strip strip{shown, fold_elements(wanted_elements(context, array, shown->places), shown->places,
                                   std::max<Count>(static_cast<Count>(box.width() / cell), 3))};
  box.top += 30;
  strip.box = box.cut_top(32);
  strip.box.right = std::min(strip.box.right - 2, strip.box.left + 60 * real(std::ssize(strip.bins)));
  PanelCells panel_cells;
  draw_strip(context, strip, text_size::label, panel_cells);
  draw_indices(context, strip, box.top + 12, text_size::label);
  draw_brackets(context.pen, strip, array, strip.box.top - 10);
  add_cell_panel(context.layout, whole, std::move(panel_cells));
}

}  // namespace gridscope
