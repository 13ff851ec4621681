#pragma once

// These functions say what the lanes that meet at a shuffle, a vote or a match get from each other.

#include "app/engine/cpu/lanes.hpp"
#include "app/program/code.hpp"

namespace gridscope::cpu {

/// A meeting is described as one of its lanes sees it.
struct Meeting {
  LaneMask lanes;
  /// These values are each lane's first source, and 0 for a lane that is not there.
  const Lanes& values;
  int lane;
  /// These are this lane's other sources.
  std::uint32_t b;
  std::uint32_t c;
};

struct Answer {
  std::uint64_t value;
  bool predicate = false;
};

using Collective = Answer (*)(const Meeting&);

/// Returns null for `__syncwarp`, which exchanges nothing.
Collective collective_for(const Instruction& instruction);

}  // namespace gridscope::cpu
