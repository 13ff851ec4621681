// This file has integer arithmetic on parts of a register, and the sum of absolute differences.

#include "app/engine/cpu/instructions/compute.hpp"

namespace gridscope::cpu {
namespace {

using Bits = std::uint64_t;

/// Returns part number `place` of the parts that are `bits` wide, with the sign that `type` gives it.
Bits part_of(Bits whole, int place, int bits, NumberType type) {
  return widened(whole >> place * bits, {type.kind, bits});
}

/// Returns the low or the high 32 of the product's 48 bits.
Bits product24(const Instruction& instruction, Bits a, Bits b, Bits /*c*/) {
  return part_of(a, 0, 24, instruction.type) * part_of(b, 0, 24, instruction.type) >> (instruction.has("hi") ? 16 : 0);
}

Bits product24_plus(const Instruction& instruction, Bits a, Bits b, Bits c) {
  return product24(instruction, a, b, 0) + c;
}

/// Multiplies the parts of `a` by as many bytes of `b`, and adds the products to `c`.
template <int Parts>
Bits dot_product(const Instruction& instruction, Bits a, Bits b, Bits c) {
  const int first_byte = instruction.has("hi") ? 2 : 0;
  for (int i = 0; i < Parts; ++i) {
    c += part_of(a, i, 32 / Parts, instruction.type) * part_of(b, first_byte + i, 8, instruction.source_type);
  }
  return c;
}

Compute distance_plus(const Instruction& instruction) {
  return on_integers<[](auto a, auto b, auto c) {
    return to_bits(std::max(a, b)) - to_bits(std::min(a, b)) + to_bits(c);
  }>(instruction.type);
}

constexpr auto short_operations = std::to_array<Implementation>({
    {"mul24", with_instruction<product24>},
    {"mad24", with_instruction<product24_plus>},
    {"dp2a", with_instruction<dot_product<2>>},
    {"dp4a", with_instruction<dot_product<4>>},
    {"sad", distance_plus},
});

}  // namespace

Compute short_arithmetic_for(const Instruction& instruction) { return choose_from(short_operations, instruction); }

}  // namespace gridscope::cpu
