#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// For a kernel with no array: a card for each block, with what each of its threads prints.
void draw_printed_lines(ViewContext& context, const Box& box);

}  // namespace gridscope
