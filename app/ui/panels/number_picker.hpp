#pragma once

#include "app/figure/asked_number.hpp"
#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Lets the user click one of the numbers, to ask the audience about it.
void pick_number(const Context& context, const std::vector<ShownNumber>& numbers);

}  // namespace gridscope::ui
