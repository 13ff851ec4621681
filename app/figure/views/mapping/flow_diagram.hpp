#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Top to bottom: the arrays that are read, the threads, one block's shared memory from barrier to barrier, and the
/// arrays that are written, with arrows for the way that values go.
void draw_flow_diagram(ViewContext& context, const Box& box);

/// What it would like on a page that may be as long as it needs.
double flow_height(const FigureData& figure_data);

}  // namespace gridscope
