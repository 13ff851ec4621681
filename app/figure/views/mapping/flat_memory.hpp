#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

inline constexpr double flat_memory_height = 122;

/// Draws the main array as the one line that it is in memory, with a bracket over each of its rows.
void draw_flat_memory(ViewContext& context, Box box);

}  // namespace gridscope
