#pragma once

// The compiler's debug code keeps every copy and works out every address anew. Tuning shortens it before a run. Each
// access, probe and branch stays, and gets the values that it got before.

#include <vector>

#include "app/program/code.hpp"

namespace gridscope::cpu {

/// An instruction that is no longer needed becomes a hint. The time is in step with the length of the code.
void tune(std::vector<Instruction>& instructions, std::size_t registers);

/// Says of each register whether its value is used only in the straight code that sets it. No waiting lane needs it.
std::vector<bool> find_temporaries(const std::vector<Instruction>& instructions, std::size_t registers);

}  // namespace gridscope::cpu
