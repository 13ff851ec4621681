#pragma once

// These functions recognise what some instructions are for, from those around them.

#include <span>

#include "app/program/program.hpp"

namespace gridscope {

/// Sets `hidden` on the stores that lay out the arguments of each printf.
void hide_print_arguments(std::span<Instruction> instructions);

/// Makes one operation of the loads or stores that debug PTX has for the components of a `float4` and its like.
void join_vector_parts(Program& program);

}  // namespace gridscope
