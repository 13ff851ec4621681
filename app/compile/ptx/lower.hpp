#pragma once

#include "app/compile/ptx/syntax.hpp"
#include "app/program/code.hpp"

namespace gridscope {

/// Flattens `kernel` and all that it calls. Throws, with the source line, for what the engines cannot run.
Code lower(const ptx::Module& module, const ptx::Function& kernel);

}  // namespace gridscope
