#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Has `draw` fill a box that is `factor` times smaller, and enlarges the result to `box`, text and all. It may add
/// shapes, and panels that only pick and outline.
void draw_magnified(ViewContext& context, const Box& box, double factor, void (*draw)(ViewContext&, Box));

}  // namespace gridscope
