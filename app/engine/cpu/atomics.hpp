#pragma once

#include "app/engine/cpu/decode.hpp"

namespace gridscope::cpu {

/// What an `atom` instruction does to the value in memory.
AtomicUpdate atomic_update_for(const Instruction& instruction);

}  // namespace gridscope::cpu
