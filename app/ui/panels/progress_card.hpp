#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Says how far a long launch or a program has come, draws the blocks that are done, and offers to stop it.
void progress_card(const Context& context, const Box& stage);

}  // namespace gridscope::ui
