#pragma once

#include "app/figure/layout.hpp"
#include "app/figure/views/mapping/solid.hpp"

namespace gridscope {

/// Draws a compass, the blocks' x under the solid, and a label on each cell that faces the viewer and has room for one.
void label_volume(ViewContext& context, const Solid& solid, const Panel& panel);

}  // namespace gridscope
