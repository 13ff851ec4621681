#include "app/engine/cpu/instructions/directed_rounding.hpp"

namespace gridscope::cpu {
namespace {

/// This type holds the product of two doubles exactly, as a double does that of two floats.
__extension__ using Quad = __float128;

enum class Arithmetic : std::uint8_t { conversion, sum, difference, product, fused, quotient, reciprocal, root };

Arithmetic arithmetic_of(const Instruction& instruction) {
  using enum Arithmetic;
  constexpr auto opcodes = std::to_array<std::pair<std::string_view, Arithmetic>>({{"add", sum},
                                                                                   {"sub", difference},
                                                                                   {"mul", product},
                                                                                   {"fma", fused},
                                                                                   {"mad", fused},
                                                                                   {"div", quotient},
                                                                                   {"rcp", reciprocal},
                                                                                   {"sqrt", root}});
  const auto* found = std::ranges::find(opcodes, instruction.opcode, [](const auto& each) { return each.first; });
  return found == opcodes.end() ? conversion : found->second;
}

/// Returns 0 for NaN, which is what an infinite operand leads to. Such a result is exact.
int sign_of(auto value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

/// Returns the sign of `a + b - nearest`. Knuth's two-sum gives what the wide sum has lost.
template <class Wide>
int error_of_sum(Wide a, Wide b, Wide nearest) {
  const Wide sum = a + b;
  const Wide from_b = sum - a;
  return sum != nearest ? sign_of(sum - nearest) : sign_of((a - (sum - from_b)) + (b - from_b));
}

/// Returns the sign of the exact result less the nearest one.
template <class Wide>
int error_of(Arithmetic arithmetic, Wide a, Wide b, Wide c, Wide nearest) {
  switch (arithmetic) {
    case Arithmetic::sum: return error_of_sum(a, b, nearest);
    case Arithmetic::difference: return error_of_sum(a, -b, nearest);
    case Arithmetic::fused: return error_of_sum(a * b, c, nearest);
    case Arithmetic::product: return sign_of(a * b - nearest);
    case Arithmetic::quotient: return sign_of(a - nearest * b) * sign_of(b);
    case Arithmetic::reciprocal: return sign_of(1 - nearest * a) * sign_of(a);
    case Arithmetic::root: return sign_of(a - nearest * nearest);
    case Arithmetic::conversion: break;
  }
  return sign_of(a - nearest);
}

Quad exactly(std::uint64_t bits, NumberType type) {
  if (type.is_floating()) return real_value(bits, type);
  bits = widened(bits, type);
  return type.is_signed() ? static_cast<Quad>(from_bits<std::int64_t>(bits)) : static_cast<Quad>(bits);
}

/// An exact sum of 0 is negative when it is rounded down, unless both terms are +0.
bool has_negative_term(Arithmetic arithmetic, double a, double b, double c) {
  if (arithmetic == Arithmetic::fused) return std::signbit(a) != std::signbit(b) || std::signbit(c);
  if (arithmetic == Arithmetic::difference) return std::signbit(a) || !std::signbit(b);
  return arithmetic == Arithmetic::sum && (std::signbit(a) || std::signbit(b));
}

}  // namespace

void round_in(Direction direction, const Computation& work) {
  const NumberType type = work.instruction.type;
  if (direction == Direction::nearest || !type.is_floating()) return;
  const Arithmetic arithmetic = arithmetic_of(work.instruction);
  const std::uint64_t sign_bit = std::uint64_t{1} << (type.bits - 1);
  for (int lane = 0; lane < work.width; ++lane) {
    std::uint64_t& result = work.result[lane];
    const auto source = [&](std::size_t i) { return real_value((*work.sources[i])[lane], type); };
    const double a = source(0);
    const double b = source(1);
    const double c = source(2);
    const double nearest = real_value(result, type);
    const int error = arithmetic == Arithmetic::conversion
                          ? sign_of(exactly((*work.sources[0])[lane], work.instruction.source_type) - nearest)
                      : type.bits == 32 ? error_of<double>(arithmetic, a, b, c, nearest)
                                        : error_of<Quad>(arithmetic, a, b, c, nearest);
    const int outward = (result & sign_bit) != 0 ? -1 : 1;
    const int wanted = direction == Direction::up ? 1 : direction == Direction::down ? -1 : -outward;
    // The next number away from zero has the next higher bits.
    if (error == wanted) result += error == outward ? 1 : -1;
    if (error == 0 && nearest == 0 && direction == Direction::down && has_negative_term(arithmetic, a, b, c))
      result |= sign_bit;
  }
}

}  // namespace gridscope::cpu
