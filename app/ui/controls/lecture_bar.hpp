// These two rows hold a lecturer's buttons, and those that build a lecture.
#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

inline constexpr double lecture_bar_height = 40;

/// Shows Back, Next, and the ways to present the picture.
void lecture_bar(const Context& context, const Box& bar);
/// Shows the lecture's steps, and the ways to change the current one.
void steps_bar(const Context& context, const Box& bar);

}  // namespace gridscope::ui
