#pragma once

// What the lanes that meet at a shuffle, a vote or a match get from each other.

#include "app/engine/cpu/lanes.hpp"
#include "app/program/code.hpp"

namespace gridscope::cpu {

/// As one of its lanes sees it.
struct Meeting {
  LaneMask lanes;
  /// Each lane's first source, and 0 for a lane that is not there.
  const Lanes& values;
  int lane;
  /// This lane's other sources.
  std::uint32_t b;
  std::uint32_t c;
};

struct Answer {
  std::uint64_t value;
  bool predicate = false;
};

using Collective = Answer (*)(const Meeting&);

/// Null for `__syncwarp`, which exchanges nothing.
Collective collective_for(const Instruction& instruction);

}  // namespace gridscope::cpu
