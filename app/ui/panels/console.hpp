#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// What the kernel printed, a row for each call. A click on one selects its thread. The heading goes above `box`.
void console(Widgets& widgets, Workspace& workspace, const Box& box);

}  // namespace gridscope::ui
