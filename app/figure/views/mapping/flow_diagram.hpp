#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Draws, from top to bottom, the arrays that are read, the threads, one block's shared memory from barrier to barrier,
/// and the arrays that are written. Arrows show where values go.
void draw_flow_diagram(ViewContext& context, const Box& box);

/// Returns the height that the diagram takes on a page of unlimited length.
double flow_height(const FigureData& figure_data);

}  // namespace gridscope
