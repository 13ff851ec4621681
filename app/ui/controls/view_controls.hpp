#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

inline constexpr double view_controls_height = 50;

/// Every view but the mapping has this row of controls in place of the inspector.
void view_controls(const Context& context, Box row);

}  // namespace gridscope::ui
