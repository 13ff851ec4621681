#pragma once

#include "app/draw/pen.hpp"
#include "app/figure/figure_data.hpp"

namespace gridscope {

/// The height is enough for every entry, so that it does not change with the launch.
double legend_height(double width);

struct LegendEntry {
  std::vector<CellCode> samples;
  std::string text;
};
using Legend = std::vector<LegendEntry>;

/// Returns an entry for each of these kinds of cell.
Legend mapping_legend(const Pen& pen, const FigureData& figure_data, CellCode kinds);
/// Draws the legend at the bottom of `box`, and returns its height.
double draw_legend(Pen& pen, const Legend& legend, const Box& box);

}  // namespace gridscope
