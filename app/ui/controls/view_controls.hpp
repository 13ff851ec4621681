// What the views other than the mapping have in the place of the inspector.
#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

inline constexpr double view_controls_height = 50;

void view_controls(Widgets& widgets, Workspace& workspace, Box row);

void switch_view(Workspace& workspace, ViewKind kind);
/// To the view's next warp, access, block or line, or back.
void advance_view(Workspace& workspace, int direction);
/// The same in larger strides: to a divergent warp, another request or a barrier.
void stride_view(Workspace& workspace, int direction);
void toggle_play(Workspace& workspace);
/// Takes the next step when it is due.
void play(Workspace& workspace, double seconds);

}  // namespace gridscope::ui
