#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows the data's size, blockDim, gridDim and the boundary check. It cuts the room it needs off the top of `box`.
void launch_controls(const Context& context, Box& box);

/// Shows the bar along the bottom while presenting: the main sliders, the check, and the place in the lecture.
void presenting_bar(const Context& context, const Box& bar);

}  // namespace gridscope::ui
