// A phase diagram shows a block's part of each array, and the shared cells that it goes into.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

void draw_phase_diagram(ViewContext& context, Box box);
double phase_diagram_height(const FigureData& figure_data, double width);

}  // namespace gridscope
