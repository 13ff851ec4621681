#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// What is wrong and why, with buttons to show it in the picture and to mend it. The top right corner stays free.
void finding_card(Widgets& widgets, Workspace& workspace, const Finding& finding, Box box);

/// Selects the finding's thread or element, and brings it into view.
void reveal(Workspace& workspace, const Finding& finding);

}  // namespace gridscope::ui
