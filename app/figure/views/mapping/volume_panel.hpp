#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Draws the threads as a solid, seen without perspective. Each face is a slanted lattice of cells, so painters need no
/// depth. Returns whether there are few enough blocks to pull apart.
bool draw_volume(ViewContext& context, const Box& box);

}  // namespace gridscope
