#pragma once

// These functions find the user's conditions and variables in debug PTX, list them in the program, and put a probe at
// each.

#include "app/compile/debug/debug_info.hpp"
#include "app/compile/ptx/syntax.hpp"
#include "app/program/program.hpp"

namespace gridscope {

/// Probes `kernel` and every function that it calls.
void probe_conditions(ptx::Module& module, ptx::Function& kernel, Program& program);
void probe_variables(ptx::Function& kernel, const std::vector<DebugVariable>& variables, Program& program);

}  // namespace gridscope
