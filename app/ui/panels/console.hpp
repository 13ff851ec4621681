#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows a row for each printf call. A click on a row selects its thread. The heading goes above `box`.
void console(const Context& context, const Box& box);

}  // namespace gridscope::ui
