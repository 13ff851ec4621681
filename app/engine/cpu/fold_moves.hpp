#pragma once

#include <vector>

#include "app/program/code.hpp"

namespace gridscope::cpu {

/// Debug PTX copies nearly every value before it uses it. This function makes instructions read the original where that
/// is sure to be the same. The moves that nothing reads any more become hints.
void fold_moves(std::vector<Instruction>& instructions, std::size_t registers);

}  // namespace gridscope::cpu
