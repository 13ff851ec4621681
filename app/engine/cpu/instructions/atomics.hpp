#pragma once

#include "app/engine/cpu/decode.hpp"

namespace gridscope::cpu {

/// Returns what an `atom` instruction does to the value in memory.
AtomicUpdate atomic_update_for(const Instruction& instruction);

/// This is `atom.add.f32` on global memory, which treats subnormal inputs and results as zero.
std::uint64_t flushed_sum(std::uint64_t old, std::uint64_t added);

}  // namespace gridscope::cpu
