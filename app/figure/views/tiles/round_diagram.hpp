// A round diagram has a row for each round of writes, with lines from what each value was made of. So a reduction or a
// scan appears as its tree.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

void draw_round_diagram(ViewContext& context, Box box);
double round_diagram_height(const FigureData& figure_data, double width);

}  // namespace gridscope
