#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// The keys that work while no field is being typed in. One table says what each does, and how `?` lists it.
void handle_keys(Workspace& workspace);
void show_keys(Widgets& widgets, const Box& box);

/// The first thread that is filtered, or with the check off, the first that would have been.
void go_to_first_filtered(Workspace& workspace);

}  // namespace gridscope::ui
