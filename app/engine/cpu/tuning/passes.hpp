#pragma once

#include "app/engine/cpu/tuning/register_uses.hpp"

namespace gridscope::cpu {

/// Makes the readers of a copy read the original, and computes a value in the register that it is then moved to.
void fold_moves(std::vector<Instruction>& instructions, std::size_t registers);
/// Turns the widening and scaling of an index into one `mul.wide`.
void fuse_scalings(std::vector<Instruction>& instructions, std::size_t registers);
/// Computes ahead of a loop what is the same in each of its turns.
void hoist_invariants(std::vector<Instruction>& instructions, std::size_t registers);
/// Turns an integer product and the sum that takes it into one `mad`.
void fuse_sums(std::vector<Instruction>& instructions, std::size_t registers);
void drop_unread_results(std::vector<Instruction>& instructions, std::size_t registers);

}  // namespace gridscope::cpu
