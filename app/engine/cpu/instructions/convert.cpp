#include <cmath>

#include "app/engine/cpu/instructions/compute.hpp"

namespace gridscope::cpu {
namespace {

using Bits = std::uint64_t;
using Rounding = double (*)(double);

void each_lane(const Computation& work, const auto& convert) {
  const Lanes& source = *work.sources[0];
  Lanes& result = work.result;
  for (int lane = 0, width = work.width; lane < width; ++lane) result[lane] = convert(source[lane]);
}

void integer_to_integer(const Computation& work) {
  each_lane(work, [to = work.instruction.type, from = work.instruction.source_type](Bits bits) {
    return widened(widened(bits, from), to);
  });
}

void integer_to_integer_saturating(const Computation& work) {
  each_lane(work, [to = work.instruction.type, from = work.instruction.source_type](Bits bits) {
    const Bits highest = ~Bits{0} >> (64 - to.bits + (to.is_signed() ? 1 : 0));
    bits = widened(bits, from);
    if (!from.is_signed() || from_bits<std::int64_t>(bits) >= 0) return std::min(bits, highest);
    return to.is_signed() ? std::max(bits, ~highest) : 0;
  });
}

template <class Real>
void integer_to_real(const Computation& work) {
  each_lane(work, [from = work.instruction.source_type](Bits bits) {
    bits = widened(bits, from);
    return to_bits(from.is_signed() ? static_cast<Real>(from_bits<std::int64_t>(bits)) : static_cast<Real>(bits));
  });
}

/// The result saturates. NaN becomes 0, or only the top bit where either side has 64 bits.
Bits whole_to_integer(double whole, NumberType to, NumberType from) {
  const Bits top_bit = Bits{1} << (to.bits - 1);
  if (std::isnan(whole)) return to.bits == 64 || from.bits == 64 ? widened(top_bit, to) : 0;
  const auto half_range = static_cast<double>(top_bit);
  if (!to.is_signed())
    return whole <= 0 ? 0 : whole >= 2 * half_range ? widened(~Bits{0}, to) : static_cast<Bits>(whole);
  if (whole >= half_range) return top_bit - 1;
  return to_bits(static_cast<std::int64_t>(std::max(whole, -half_range)));
}

template <Rounding Round>
void from_real(const Computation& work) {
  each_lane(work, [to = work.instruction.type, from = work.instruction.source_type](Bits bits) {
    const double value = Round(real_value(bits, from));
    if (!to.is_floating()) return whole_to_integer(value, to, from);
    if (to.bits == 16) return Bits{nearest_half(value)};
    return to.bits == 32 ? to_bits(static_cast<float>(value)) : to_bits(value);
  });
}

double unrounded(double value) { return value; }
double to_nearest_even(double value) { return std::nearbyint(value); }
double toward_zero(double value) { return std::trunc(value); }
double down(double value) { return std::floor(value); }
double up(double value) { return std::ceil(value); }

}  // namespace

Compute conversion_for(const Instruction& instruction) {
  if (!instruction.source_type.is_floating()) {
    if (!instruction.type.is_floating())
      return instruction.has("sat") ? integer_to_integer_saturating : integer_to_integer;
    return instruction.type.bits == 32 ? integer_to_real<float> : integer_to_real<double>;
  }
  if (instruction.has("rni")) return from_real<to_nearest_even>;
  if (instruction.has("rzi")) return from_real<toward_zero>;
  if (instruction.has("rmi")) return from_real<down>;
  if (instruction.has("rpi")) return from_real<up>;
  return instruction.type.is_floating() ? from_real<unrounded> : nullptr;
}

}  // namespace gridscope::cpu
