#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Sends the commands of the keys that were pressed in this frame.
void handle_keys(const Context& context);
void show_keys(Widgets& widgets, const Box& box);

}  // namespace gridscope::ui
