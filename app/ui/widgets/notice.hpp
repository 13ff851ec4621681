#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// The workspace's notice, at the bottom of `stage`, until the next click or key.
void show_notice(Widgets& widgets, Workspace& workspace, const Box& stage);

}  // namespace gridscope::ui
