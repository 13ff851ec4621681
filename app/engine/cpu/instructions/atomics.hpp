#pragma once

#include "app/engine/cpu/decode.hpp"

namespace gridscope::cpu {

/// What an `atom` instruction does to the value in memory.
AtomicUpdate atomic_update_for(const Instruction& instruction);

/// `atom.add.f32` on global memory, which takes subnormal inputs and results for zero.
std::uint64_t flushed_sum(std::uint64_t old, std::uint64_t added);

}  // namespace gridscope::cpu
