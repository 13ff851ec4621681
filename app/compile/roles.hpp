#pragma once

#include "app/program/program.hpp"

namespace gridscope {

/// Follows threadIdx, blockIdx and the scalar parameters through the code's arithmetic, to find what each variable is
/// computed from, what an index is held against, and what it is multiplied by.
void find_roles(Program& program);

}  // namespace gridscope
