#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// A lesson's words and its experiments. Takes what it needs off the top of `box`.
void guide_panel(Widgets& widgets, Workspace& workspace, Box& box);

/// What to notice in the experiment that is on show, or else in the lesson.
const std::string& current_notice(const Workspace& workspace);

void step_experiment(Workspace& workspace, int direction);

}  // namespace gridscope::ui
