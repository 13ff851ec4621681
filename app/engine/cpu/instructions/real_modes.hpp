#pragma once

// Any floating-point instruction may have these modifiers. They are applied around its plain implementation.

#include <optional>

#include "app/engine/cpu/instructions/directed_rounding.hpp"

namespace gridscope::cpu {

struct RealModes {
  Direction rounding;
  /// These are the widths of the sources and of the result, if a subnormal number there counts as zero. Otherwise they
  /// are 0.
  int flushed_source_bits;
  int flushed_result_bits;
  /// The result is clamped to [0, 1].
  bool saturates;
};

/// Returns nothing for an instruction that has none of the modifiers.
std::optional<RealModes> real_modes_of(const Instruction& instruction);

void compute_with(const RealModes& modes, Compute plain, const Computation& work);

}  // namespace gridscope::cpu
