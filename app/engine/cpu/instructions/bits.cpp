// This file has the instructions for shifts, bit fields and counts of bits.

#include <bit>
#include <cstdlib>

#include "app/engine/cpu/instructions/compute.hpp"

namespace gridscope::cpu {
namespace {

using Bits = std::uint64_t;

constexpr Bits not_found = 0xffffffff;

constexpr Bits low_bits(Bits count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

template <class T, auto Function>
Compute on(const Instruction& /*instruction*/) {
  return lanewise<T, Function>;
}

template <auto Function>
Compute on_unsigned(const Instruction& instruction) {
  return on_integers<[]<class T>(T a) { return Function(static_cast<std::make_unsigned_t<T>>(a)); }>(instruction.type);
}

// The count is a u32 whatever the type, and a count past the width shifts everything out.
constexpr auto shift_left = [](Bits a, Bits count) {
  return from_bits<std::uint32_t>(count) < 64 ? a << (count & 63) : 0;
};

void shift_right(const Computation& work) {
  const NumberType type = work.instruction.type;
  for (int lane = 0; lane < work.width; ++lane) {
    const Bits value = widened((*work.sources[0])[lane], type);
    const auto count = from_bits<std::uint32_t>((*work.sources[1])[lane]);
    work.result[lane] = type.is_signed() ? to_bits(from_bits<std::int64_t>(value) >> std::min(count, 63U))
                                         : (count < 64 ? value >> count : 0);
  }
}

template <bool Left, bool Clamp>
constexpr auto funnel = [](std::uint32_t low, std::uint32_t high, std::uint32_t count) {
  count = Clamp ? std::min(count, 32U) : count % 32;
  return (Bits{high} << 32 | low) >> (Left ? 32 - count : count);
};

Compute funnel_shift(const Instruction& instruction) {
  const bool left = instruction.has("l");
  if (instruction.has("clamp"))
    return left ? lanewise<std::uint32_t, funnel<true, true>> : lanewise<std::uint32_t, funnel<false, true>>;
  return left ? lanewise<std::uint32_t, funnel<true, false>> : lanewise<std::uint32_t, funnel<false, false>>;
}

constexpr auto insert_field = [](Bits field, Bits base, Bits position, Bits length) {
  position &= 0xff;
  if (position >= 64) return base;
  const Bits mask = low_bits(length & 0xff) << position;
  return (base & ~mask) | (field << position & mask);
};

Bits extract_field(const Instruction& instruction, Bits a, Bits position, Bits length) {
  const NumberType type = instruction.type;
  position &= 0xff;
  length &= 0xff;
  if (length == 0 || (position >= 64 && !type.is_signed())) return 0;
  a = widened(a, type);
  a = type.is_signed() ? to_bits(from_bits<std::int64_t>(a) >> std::min<Bits>(position, 63)) : a >> position;
  return widened(a, {type.kind, static_cast<int>(std::min<Bits>(length, 64))});
}

/// Returns the highest bit that differs from the sign.
Bits find_highest(const Instruction& instruction, Bits a, Bits /*b*/, Bits /*c*/) {
  a = widened(a, instruction.type);
  if (instruction.type.is_signed() && from_bits<std::int64_t>(a) < 0) a = ~a;
  if (a == 0) return not_found;
  const int position = 63 - std::countl_zero(a);
  return instruction.has("shiftamt") ? instruction.type.bits - 1 - position : position;
}

/// Counts set bits from `base` on, upward or, for a negative `offset`, downward.
constexpr auto find_nth = [](std::int32_t mask, std::int32_t base, std::int32_t offset) -> Bits {
  std::int64_t left = std::abs(std::int64_t{offset});
  for (int position = base; position >= 0 && position < 32; position += offset > 0 ? 1 : -1) {
    if ((mask >> position & 1) != 0 && --left <= 0) return position;
    if (offset == 0) break;
  }
  return not_found;
};

constexpr auto reversed = []<class T>(T a) {
  Bits result = 0;
  for (std::size_t bit = 0; bit < sizeof(T) * 8; ++bit) result = result << 1 | (a >> bit & 1);
  return result;
};

/// Each digit of the selector picks one of eight bytes, and its top bit spreads that byte's sign.
constexpr auto permuted = [](std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
  Bits result = 0;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    const Bits byte = (Bits{high} << 32 | low) >> (selector & 7) * 8 & 0xff;
    result |= ((selector & 8) == 0 ? byte : (byte >> 7) * 0xff) << i * 8;
  }
  return result;
};

constexpr auto by_truth_table = [](Bits a, Bits b, Bits c, Bits truth) {
  Bits result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((truth >> row & 1) != 0)
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  }
  return result;
};

constexpr auto bit_operations = std::to_array<Implementation>({
    {"shl", on<Bits, shift_left>},
    {"shr", [](const Instruction&) -> Compute { return shift_right; }},
    {"shf", funnel_shift},
    {"bfi", on<Bits, insert_field>},
    {"bfe", with_instruction<extract_field>},
    {"bfind", with_instruction<find_highest>},
    {"fns", on<std::int32_t, find_nth>},
    {"popc", on_unsigned<[](auto a) { return std::popcount(a); }>},
    {"clz", on_unsigned<[](auto a) { return std::countl_zero(a); }>},
    {"brev", on_unsigned<reversed>},
    {"cnot", on_unsigned<[](auto a) { return a == 0; }>},
    {"prmt", on<std::uint32_t, permuted>},
    {"lop3", on<Bits, by_truth_table>},
});

}  // namespace

Compute bit_operation_for(const Instruction& instruction) { return choose_from(bit_operations, instruction); }

}  // namespace gridscope::cpu
