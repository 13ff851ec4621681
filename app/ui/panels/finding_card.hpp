#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Says what is wrong and why, with buttons to show it and to fix it. The top right corner stays free for the tabs.
void finding_card(const Context& context, const Finding& finding, Box box);

}  // namespace gridscope::ui
