#pragma once

#include "app/program/code.hpp"

namespace gridscope {

/// Lowering leaves a call of `malloc` or `free` as an instruction with the role `print`, and the function's name for
/// its opcode. This turns those into code that works on the heap of app/program/heap.hpp.
void expand_heap_calls(Code& code);

}  // namespace gridscope
