#pragma once

#include "app/figure/pen.hpp"
#include "app/figure/picture.hpp"

namespace gridscope {

/// Enough for every entry, so that it does not change with the launch.
double legend_height(double width);

/// An entry for each of these kinds of cell, at the bottom of `box`. Returns the height that takes.
double draw_legend(Pen& pen, const Picture& picture, const Box& box, CellCode kinds);

}  // namespace gridscope
