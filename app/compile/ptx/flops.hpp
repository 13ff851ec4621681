#pragma once

#include "app/compile/ptx/syntax.hpp"

namespace gridscope {

/// Returns the floating-point additions and multiplications that the source has in this instruction of `function`. A
/// library function counts only if it is one such instruction, as `fmaf` and the operators of `half` are.
int flops_of(const ptx::Instruction& instruction, const ptx::Function& function);

}  // namespace gridscope
