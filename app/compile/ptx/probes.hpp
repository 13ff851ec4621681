#pragma once

// Finds the user's conditions and variables in debug PTX, lists them in the program, and puts a probe at each.

#include "app/compile/debug/debug_info.hpp"
#include "app/compile/ptx/syntax.hpp"
#include "app/program/program.hpp"

namespace gridscope {

/// In `kernel` and in every function that it calls.
void probe_conditions(ptx::Module& module, ptx::Function& kernel, Program& program);
void probe_variables(ptx::Function& kernel, const std::vector<DebugVariable>& variables, Program& program);

}  // namespace gridscope
