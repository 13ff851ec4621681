#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Draws blocks of threads with their indices, and an arrow from each thread to its place in the arrays below.
void draw_folded_diagram(ViewContext& context, const Box& box);

}  // namespace gridscope
