// A launch of few warps is drawn with a row of 32 lanes for each warp.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Returns a thread's code in the warps view.
CellCode code_in_warp(const Trace& trace, Count thread);

inline constexpr double least_warp_pitch = 19;
inline constexpr double usual_warp_pitch = 32;
inline constexpr double largest_warp_pitch = 84;

double warp_rows_height(const Launch& launch, double pitch);

/// The lanes start `names_width` from the left of `box`. The name of warp `chosen` stands out.
void draw_warp_rows(ViewContext& context, Count chosen, Box box, double names_width);

}  // namespace gridscope
