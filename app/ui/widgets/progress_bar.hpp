#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// While a long task runs: how far it has come, and a button that stops it. It stands at the foot of `stage`.
void progress_bar(Widgets& widgets, Workspace& workspace, const Box& stage);

}  // namespace gridscope::ui
