#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows the task, the hints so far and the mark. It cuts the room it needs off the top of `box`.
void exercise_panel(const Context& context, Box& box);

}  // namespace gridscope::ui
