#pragma once

// These functions say which functions of a module a call may lead to.

#include <set>

#include "app/compile/ptx/syntax.hpp"

namespace gridscope::ptx {

/// Returns the operand that names the function, or the register that points to it. Returns null for what is no call.
const Operand* target_of(const Instruction& call);

/// Returns the address that stands for a function, which is below that of any memory. Returns nothing for a name that
/// is no function whose address the module takes.
std::optional<std::uint64_t> address_of_function(const Module& module, const std::string& name);

/// Returns the functions that a call through a pointer may lead to: those whose address is taken, and that have as many
/// parameters and results.
std::vector<const Function*> candidates_for(const Module& module, const Instruction& call);

/// Returns the functions that `caller` may call, directly or through others.
std::set<const Function*> callees_of(const Module& module, const Function& caller);

}  // namespace gridscope::ptx
