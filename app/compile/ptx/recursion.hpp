#pragma once

// A recursive function is inlined once. A call from inside it saves the registers that it still needs on the thread's
// stack, and jumps back to its start.

#include "app/compile/ptx/syntax.hpp"
#include "app/program/code.hpp"

namespace gridscope {

/// Each thread's stack has this size. That is many times what CUDA gives by default, as debug code needs more.
inline constexpr Count stack_bytes = Count{16} << 10;

/// Lowering leaves these hints in the code for `add_stack`. A call is `save`, the moves of the arguments, `call`, the
/// move of the result, and `restore`.
inline constexpr std::string_view function_start = "#start";
inline constexpr std::string_view function_end = "#end";
inline constexpr std::string_view save_hint = "#save";
inline constexpr std::string_view call_hint = "#call";
inline constexpr std::string_view restore_hint = "#restore";

bool calls_itself(const ptx::Module& module, const ptx::Function& function);

/// Turns the hints into code. The first operand of each is the function's register for the call to return to, which is
/// also the first register that belongs to it. The `offset` of `save` says how much of the stack is in use.
void add_stack(Code& code, const Operand& stack_pointer);

}  // namespace gridscope
