#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// The data's size, blockDim, gridDim and the boundary check. Takes what it needs off the top of `box`.
void launch_controls(Widgets& widgets, Workspace& workspace, Box& box);

}  // namespace gridscope::ui
