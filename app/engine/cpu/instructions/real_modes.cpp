#include "app/engine/cpu/instructions/real_modes.hpp"

namespace gridscope::cpu {
namespace {

using Bits = std::uint64_t;

Bits flushed(Bits value, int bits) {
  const Bits exponent = bits == 32 ? 0x7f800000 : 0x7ff0000000000000;
  return (value & exponent) == 0 ? value & Bits{1} << (bits - 1) : value;
}

/// Clamps the value to [0, 1]. NaN becomes 0.
template <class Real>
Bits saturated(Bits value) {
  const auto real = from_bits<Real>(value);
  return to_bits(real > 0 ? std::min<Real>(real, 1) : 0);
}

}  // namespace

std::optional<RealModes> real_modes_of(const Instruction& instruction) {
  const NumberType result = instruction.opcode == "setp" ? NumberType() : instruction.type;
  const NumberType source = instruction.opcode == "cvt" ? instruction.source_type : instruction.type;
  // In a conversion, `.ftz` is only about the side that is a float.
  const auto flushed_bits = [&](NumberType type) {
    return instruction.has("ftz") && type.is_floating() && (type.bits == 32 || instruction.has("approx")) ? type.bits
                                                                                                          : 0;
  };
  const Direction rounding = instruction.has("rz")   ? Direction::toward_zero
                             : instruction.has("rm") ? Direction::down
                             : instruction.has("rp") ? Direction::up
                                                     : Direction::nearest;
  const bool saturates = instruction.has("sat") && result.is_floating();
  if (rounding == Direction::nearest && !saturates && !instruction.has("ftz")) return std::nullopt;
  return RealModes{rounding, flushed_bits(source), flushed_bits(result), saturates};
}

void compute_with(const RealModes& modes, Compute plain, const Computation& work) {
  Computation adjusted = work;
  std::array<Lanes, 3> sources;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i] = *work.sources[i];
    for (int lane = 0; modes.flushed_source_bits != 0 && lane < work.width; ++lane)
      sources[i][lane] = flushed(sources[i][lane], modes.flushed_source_bits);
    adjusted.sources[i] = &sources[i];
  }
  plain(adjusted);
  round_in(modes.rounding, adjusted);
  for (Bits& value : std::span(work.result.data(), work.width)) {
    if (modes.flushed_result_bits != 0) value = flushed(value, modes.flushed_result_bits);
    if (modes.saturates) value = work.instruction.type.bits == 32 ? saturated<float>(value) : saturated<double>(value);
  }
}

}  // namespace gridscope::cpu
