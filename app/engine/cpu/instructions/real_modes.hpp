#pragma once

// The modifiers that any floating-point instruction may have, applied around its plain implementation.

#include <optional>

#include "app/engine/cpu/instructions/compute.hpp"

namespace gridscope::cpu {

struct RealModes {
  /// As `std::fesetround` takes it.
  int rounding;
  /// The widths of the sources and of the result, each if a subnormal number there counts as zero, else 0.
  int flushed_source_bits;
  int flushed_result_bits;
  /// The result is clamped to [0, 1].
  bool saturates;
};

/// Empty for an instruction that has none.
std::optional<RealModes> real_modes_of(const Instruction& instruction);

void compute_with(const RealModes& modes, Compute plain, const Computation& work);

}  // namespace gridscope::cpu
