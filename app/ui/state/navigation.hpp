#pragma once

// These functions carry out the commands that move through a lecture, a view or a launch.

#include "app/ui/state/commands.hpp"

namespace gridscope::ui {

/// Returns null in the mapping, and while the view still lacks something that it is drawn from.
const FigureData* data_for_view(const Workspace& workspace);
/// Returns null outside the steps view.
const StepHistory* step_history_in(const Workspace& workspace);

void move_through(Workspace& workspace, Frontend& frontend, const Move& command);
void switch_view(Workspace& workspace, ViewKind kind);
/// Selects the item and brings it into view.
void go_to(Workspace& workspace, Frontend& frontend, const Item& item);
void go_to_finding(Workspace& workspace, Frontend& frontend, const Finding& finding);
void go_to_first_finding(Workspace& workspace, Frontend& frontend);
/// With the check off, this goes to the first thread that the check would have filtered.
void go_to_first_filtered(Workspace& workspace, Frontend& frontend);

void toggle_play(Workspace& workspace, double seconds);
/// Takes the next step of a sweep or of a playing picture, if it is due.
void play(Workspace& workspace, double seconds);

}  // namespace gridscope::ui
