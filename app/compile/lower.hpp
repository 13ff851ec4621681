#pragma once

#include "app/compile/code.hpp"
#include "app/compile/ptx_syntax.hpp"

namespace gridscope {

/// Flattens `kernel` and all that it calls. Throws, with the source line, for what the engines cannot run.
Code lower(const ptx::Module& module, const ptx::Function& kernel);

}  // namespace gridscope
