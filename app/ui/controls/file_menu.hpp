#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

void file_menu(Widgets& widgets, Workspace& workspace, const Box& box);

}  // namespace gridscope::ui
