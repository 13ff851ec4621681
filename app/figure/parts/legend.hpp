#pragma once

#include "app/draw/pen.hpp"
#include "app/figure/figure_data.hpp"

namespace gridscope {

/// Enough for every entry, so that it does not change with the launch.
double legend_height(double width);

struct LegendEntry {
  std::vector<CellCode> samples;
  std::string text;
};
using Legend = std::vector<LegendEntry>;

/// An entry for each of these kinds of cell.
Legend mapping_legend(const Pen& pen, const FigureData& figure_data, CellCode kinds);
/// At the bottom of `box`. Returns the height that takes.
double draw_legend(Pen& pen, const Legend& legend, const Box& box);

}  // namespace gridscope
