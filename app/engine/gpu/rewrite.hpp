#pragma once

#include <string>
#include <string_view>

#include "app/compile/program.hpp"

namespace gridscope::gpu {

/// The rewritten kernel's name. Its arguments are the address of a `record::Recording`, then the original's.
inline constexpr const char* rewritten_kernel = "gridscope_kernel";

/// A PTX module: `recorder`, which is kernels/recorder.cu compiled, and a kernel that does what the program does but
/// asks the recorder before each access and tells it of each variable and condition.
std::string rewrite(const Program& program, std::string_view recorder);

}  // namespace gridscope::gpu
