#pragma once

// What a lecturer does with the picture while talking.

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// Forward (1) reveals an open answer, else goes on in the lecture, else in the build-up. Back (-1) goes the other way.
void step_presentation(Workspace& workspace, int direction);

void toggle_sweep(Workspace& workspace, Shape Scene::* part);
/// Goes back to the launch that the sweep started from.
void end_sweep(Workspace& workspace);
void toggle_pin(Workspace& workspace);

/// Along the bottom while presenting: the main sliders, the check, and the place in the lecture.
void lectern_bar(Widgets& widgets, Workspace& workspace, Box box);

}  // namespace gridscope::ui
