// These diagrams set the host beside the device: where the arrays lie, and where the functions run.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// The arrays are drawn if threads reach for host memory. Otherwise the functions are, if the PTX is on show and the
/// kernel calls any. With neither, the height is 0.
double two_sides_height(const FigureData& figure_data, const View& view);
void draw_two_sides(ViewContext& context, Box box);

}  // namespace gridscope
