#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// Dims what is in `box`, and says over its headline why that is out of date, with the nearest legal choice on a
/// button.
void problem_card(Widgets& widgets, Workspace& workspace, const Problem& problem, const Box& box);

}  // namespace gridscope::ui
