#include "app/engine/cpu/instructions/atomics.hpp"

#include <cmath>

#include "app/program/opcodes.hpp"

namespace gridscope::cpu {
namespace {

using Bits = std::uint64_t;

Bits sum(NumberType type, Bits old, Bits a, Bits /*b*/) {
  if (!type.is_floating()) return old + a;
  if (type.bits == 16) return nearest_half(real_value(old, type) + real_value(a, type));
  if (type.bits == 32) return to_bits(from_bits<float>(old) + from_bits<float>(a));
  return to_bits(from_bits<double>(old) + from_bits<double>(a));
}

bool less(NumberType type, Bits a, Bits b) {
  return type.is_signed() ? from_bits<std::int64_t>(a) < from_bits<std::int64_t>(b) : a < b;
}

struct AtomicRow {
  std::string_view operation;
  AtomicUpdate update;
};

// The old value and the operands arrive widened to 64 bits.
constexpr auto atomic_table = std::to_array<AtomicRow>({
    {"add", sum},
    {"and", [](NumberType, Bits old, Bits a, Bits) { return old & a; }},
    {"or", [](NumberType, Bits old, Bits a, Bits) { return old | a; }},
    {"xor", [](NumberType, Bits old, Bits a, Bits) { return old ^ a; }},
    {"min", [](NumberType type, Bits old, Bits a, Bits) { return less(type, a, old) ? a : old; }},
    {"max", [](NumberType type, Bits old, Bits a, Bits) { return less(type, old, a) ? a : old; }},
    {"inc", [](NumberType, Bits old, Bits a, Bits) { return old >= a ? 0 : old + 1; }},
    {"dec", [](NumberType, Bits old, Bits a, Bits) { return old == 0 || old > a ? a : old - 1; }},
    {"exch", [](NumberType, Bits, Bits a, Bits) { return a; }},
    {"cas", [](NumberType, Bits old, Bits a, Bits b) { return old == a ? b : old; }},
});

}  // namespace

Bits flushed_sum(Bits old, Bits added) {
  const auto flushed = [](float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x; };
  return to_bits(flushed(flushed(from_bits<float>(old)) + flushed(from_bits<float>(added))));
}

AtomicUpdate atomic_update_for(const Instruction& instruction) {
  const auto* row =
      std::ranges::find_if(atomic_table, [&](const AtomicRow& each) { return instruction.has(each.operation); });
  if (row == atomic_table.end()) throw_unsupported(instruction);
  return row->update;
}

}  // namespace gridscope::cpu
