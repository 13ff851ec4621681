#pragma once

#include "app/program/code.hpp"

namespace gridscope {

/// Many loops are steered by a few variables alone. If a whole turn leaves those as they were, every later turn will
/// too, and the loop never ends. This adds a trap for that case to each such loop that is not bounded. The loops must
/// have been classified.
void trap_endless_loops(Code& code);

}  // namespace gridscope
