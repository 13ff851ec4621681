#pragma once

// These cards lie over the picture.

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// If the scene has a problem, this dims the old picture, says what is wrong, and offers the nearest legal choice.
void problem_card(const Context& context, const Box& stage);
void notice_card(Widgets& widgets, const Notice& notice, const Box& stage);
/// The prompt takes all input until the user answers it.
void prompt_card(const Context& context, const Box& stage);

}  // namespace gridscope::ui
