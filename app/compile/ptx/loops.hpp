#pragma once

#include "app/program/code.hpp"

namespace gridscope {

/// Sets `loop` and `polls` on each branch that closes a loop, and `acts_as_atomic` on loads.
void classify_loops(Code& code);

}  // namespace gridscope
