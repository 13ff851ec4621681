// A launch of few warps, each as a row of 32 lanes.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// A thread's cell in the warps view.
CellCode code_in_warp(const Trace& trace, Count thread);

/// The room that each warp takes where it is tight, where it is not, and where there is plenty.
inline constexpr double least_warp_pitch = 19;
inline constexpr double usual_warp_pitch = 32;
inline constexpr double largest_warp_pitch = 84;

double warp_rows_height(const Launch& launch, double pitch);

/// The lanes start `names_width` from the left of `box`. The name of warp `chosen` stands out.
void draw_warp_rows(ViewContext& context, Count chosen, Box box, double names_width);

}  // namespace gridscope
