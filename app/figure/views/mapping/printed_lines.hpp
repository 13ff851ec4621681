#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Draws a card for each block, with what each of its threads prints. This suits a kernel with no array.
void draw_printed_lines(ViewContext& context, const Box& box);

}  // namespace gridscope
