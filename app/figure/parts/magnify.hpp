#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Lets `draw` fill a box that is `factor` times smaller, and enlarges the result and its text to `box`. `draw` may add
/// shapes, and panels that only pick and outline.
void draw_magnified(ViewContext& context, const Box& box, double factor, void (*draw)(ViewContext&, Box));

}  // namespace gridscope
