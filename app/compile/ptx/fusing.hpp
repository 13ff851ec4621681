#pragma once

#include "app/program/code.hpp"

namespace gridscope {

/// Makes an `fma` of each sum or difference with a product, as an optimised build does. PTX allows that for
/// instructions that name no rounding. The others get one, so that a GPU's driver fuses no more.
void fuse_multiply_adds(Code& code);

}  // namespace gridscope
