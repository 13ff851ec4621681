#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Returns 0 unless the launch has a wrong mask.
double mask_diagram_height(const FigureData& figure_data);
/// Draws the lanes of the first warp with a wrong mask: those that the mask names, over those that make the call.
void draw_mask_diagram(ViewContext& context, Box box);

}  // namespace gridscope
