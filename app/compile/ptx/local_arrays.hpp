#pragma once

#include "app/compile/debug/debug_info.hpp"

namespace gridscope {

/// The compiler packs a function's arrays into one piece of local memory, where an overrun lands in the next. This
/// gives each array of the user's functions a declaration of its own, in the space `array`.
void separate_local_arrays(ptx::Module& module, const DebugInfo& debug);

}  // namespace gridscope
