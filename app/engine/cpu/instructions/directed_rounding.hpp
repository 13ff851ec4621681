#pragma once

// WebAssembly can only round to nearest. So the other modes start from that result, and move it by one step if the
// exact result lies on the side that they round to.

#include "app/engine/cpu/instructions/compute.hpp"

namespace gridscope::cpu {

enum class Direction : std::uint8_t { nearest, toward_zero, down, up };

/// `work.result` holds the results rounded to nearest, and none of the sources may be that register.
void round_in(Direction direction, const Computation& work);

}  // namespace gridscope::cpu
