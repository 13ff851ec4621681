#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows a lesson's text and its experiments. It cuts the room it needs off the top of `box`.
void guide_panel(const Context& context, Box& box);

/// Returns what to notice in the experiment that is on show, or else in the lesson.
const std::string& guide_text(const Workspace& workspace);

}  // namespace gridscope::ui
