#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Draws the SMs side by side, with time running down. It shows the blocks as they were measured, or the model's waves.
void draw_placement(ViewContext& context, const Schedule& schedule, Box box);

}  // namespace gridscope
