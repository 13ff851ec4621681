#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Draws a warp's lanes over the sectors of a global array that they touch, or over the banks of a shared one.
void draw_request(ViewContext& context, Count warp, const Array& array, const Request& request, Box box);

}  // namespace gridscope
