// This file has vector forms of the instructions that take nearly all of a kernel's time. Each gives what its plain
// form in compute.cpp does. vectors.cpp includes this once for each family of processors, so it has Highway's kind of
// guard.
#if defined(GRIDSCOPE_VECTOR_ARITHMETIC) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDSCOPE_VECTOR_ARITHMETIC
#undef GRIDSCOPE_VECTOR_ARITHMETIC
#else
#define GRIDSCOPE_VECTOR_ARITHMETIC
#endif

#include <hwy/highway.h>

#include "app/engine/cpu/instructions/compute.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridscope::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint64_t, 8>;
using Vector = hn::Vec<Words>;
/// A vector holds this many lanes.
inline constexpr int step = hn::MaxLanes(Words());

HWY_INLINE Vector at(const Lanes& lanes, int first) { return hn::Load(Words(), &lanes[first]); }

template <class T>
HWY_INLINE auto as(Vector vector) {
  return hn::BitCast(hn::Repartition<T, Words>(), vector);
}

HWY_INLINE Vector widened(Vector bits, NumberType type) {
  const int spare = 64 - type.bits;
  const Vector high = hn::ShiftLeftSame(bits, spare);
  return type.is_signed() ? hn::BitCast(Words(), hn::ShiftRightSame(as<std::int64_t>(high), spare))
                          : hn::ShiftRightSame(high, spare);
}

HWY_INLINE Vector low_half(Vector bits) { return hn::And(bits, hn::Set(Words(), 0xffffffff)); }

/// The comparisons come last.
enum class Operation : std::uint8_t {
  move,
  add,
  subtract,
  multiply,
  multiply_add,
  both,
  either,
  one_of,
  negation,
  shift_left,
  shift_right,
  select,
  equal,
  unequal,
  less,
  less_or_equal,
  greater,
  greater_or_equal
};

template <Operation Op, class V>
HWY_INLINE auto compared(V a, V b) {
  using enum Operation;
  if constexpr (Op == equal) return hn::Eq(a, b);
  if constexpr (Op == unequal) return hn::Ne(a, b);
  if constexpr (Op == less) return hn::Lt(a, b);
  if constexpr (Op == less_or_equal) return hn::Le(a, b);
  if constexpr (Op == greater) return hn::Gt(a, b);
  if constexpr (Op == greater_or_equal) return hn::Ge(a, b);
}

/// `T` is the type of the sources. The product of two 32-bit numbers has all 64 bits, which serves both `.lo` and
/// `.wide`.
template <Operation Op, class T>
HWY_INLINE Vector result_of(Vector a, Vector b, Vector c) {
  using enum Operation;
  constexpr NumberType type{std::is_signed_v<T> ? NumberType::Kind::signed_integer : NumberType::Kind::untyped,
                            sizeof(T) * 8};
  const Vector one = hn::Set(Words(), 1);
  if constexpr (std::is_same_v<T, float>) {
    // The high halves mean nothing, and as subnormal numbers would slow the arithmetic down.
    const auto x = as<float>(low_half(a));
    const auto y = as<float>(low_half(b));
    const auto real = Op == add        ? hn::Add(x, y)
                      : Op == subtract ? hn::Sub(x, y)
                      : Op == multiply ? hn::Mul(x, y)
                                       : hn::MulAdd(x, y, as<float>(low_half(c)));
    const auto nan = as<float>(hn::Set(Words(), to_bits(std::numeric_limits<float>::quiet_NaN())));
    return hn::BitCast(Words(), hn::IfThenElse(hn::IsNaN(real), nan, real));
  } else if constexpr (Op >= equal) {
    using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    const auto holds = compared<Op>(as<Wide>(widened(a, type)), as<Wide>(widened(b, type)));
    return hn::IfThenElseZero(hn::RebindMask(Words(), holds), one);
  } else if constexpr (Op == multiply || Op == multiply_add) {
    Vector product;
    if constexpr (sizeof(T) == 4) product = hn::BitCast(Words(), hn::MulEven(as<T>(a), as<T>(b)));
    if constexpr (sizeof(T) == 8) product = hn::Mul(a, b);
    return Op == multiply ? product : hn::Add(product, c);
  } else if constexpr (Op == shift_left || Op == shift_right) {
    const Vector count = hn::Min(low_half(b), hn::Set(Words(), 63));
    const auto in_range = hn::Eq(count, low_half(b));
    if (Op == shift_left) return hn::IfThenElseZero(in_range, hn::Shl(a, count));
    if (!type.is_signed()) return hn::IfThenElseZero(in_range, hn::Shr(widened(a, type), count));
    return hn::BitCast(Words(), hn::Shr(as<std::int64_t>(widened(a, type)), as<std::int64_t>(count)));
  } else {
    if (Op == add) return hn::Add(a, b);
    if (Op == subtract) return hn::Sub(a, b);
    if (Op == both) return hn::And(a, b);
    if (Op == either) return hn::Or(a, b);
    if (Op == one_of) return hn::Xor(a, b);
    if (Op == negation) return hn::Not(a);
    if (Op == select) return hn::IfThenElse(hn::TestBit(c, one), a, b);
    return widened(a, type);
  }
}

template <Operation Op, class T = std::uint64_t>
void vectorwise(const Computation& work) {
  const Lanes& a = *work.sources[0];
  const Lanes& b = *work.sources[1];
  const Lanes& c = *work.sources[2];
  Lanes& result = work.result;
  HWY_UNROLL(8)
  for (int lane = 0; lane < record::warp_size; lane += step)
    hn::Store(result_of<Op, T>(at(a, lane), at(b, lane), at(c, lane)), Words(), &result[lane]);
}

template <Operation Op>
Compute on_words(NumberType type) {
  if (type.is_floating()) return nullptr;
  if (type.bits == 32) return type.is_signed() ? vectorwise<Op, std::int32_t> : vectorwise<Op, std::uint32_t>;
  if (type.bits == 64) return type.is_signed() ? vectorwise<Op, std::int64_t> : vectorwise<Op, std::uint64_t>;
  return nullptr;
}

template <Operation Op>
Compute on_any(NumberType /*type*/) {
  return vectorwise<Op>;
}

template <Operation Op>
Compute on_words_or_floats(NumberType type) {
  return type.is_floating() && type.bits == 32 ? vectorwise<Op, float> : on_words<Op>(type);
}

/// Without the processor's own instruction, Highway would round twice.
inline Compute fused_on_floats(NumberType type) {
  return HWY_NATIVE_FMA != 0 && type.bits == 32 ? vectorwise<Operation::multiply_add, float> : nullptr;
}

struct VectorRow {
  std::string_view opcode;
  /// The instruction must have exactly this modifier, or none if this is empty.
  std::string_view modifier;
  Compute (*choose)(NumberType);
};

inline constexpr auto vector_rows = std::to_array<VectorRow>({
    {"mov", "", on_any<Operation::move>},
    {"selp", "", on_any<Operation::select>},
    {"and", "", on_any<Operation::both>},
    {"or", "", on_any<Operation::either>},
    {"xor", "", on_any<Operation::one_of>},
    {"not", "", on_any<Operation::negation>},
    {"shl", "", on_any<Operation::shift_left>},
    {"shr", "", on_words<Operation::shift_right>},
    {"add", "", on_words_or_floats<Operation::add>},
    {"add", "rn", on_words_or_floats<Operation::add>},
    {"sub", "", on_words_or_floats<Operation::subtract>},
    {"sub", "rn", on_words_or_floats<Operation::subtract>},
    {"mul", "", on_words_or_floats<Operation::multiply>},
    {"mul", "rn", on_words_or_floats<Operation::multiply>},
    {"fma", "rn", fused_on_floats},
    {"mul", "lo", on_words<Operation::multiply>},
    {"mul", "wide", on_words<Operation::multiply>},
    {"mad", "lo", on_words<Operation::multiply_add>},
    {"mad", "wide", on_words<Operation::multiply_add>},
    {"setp", "eq", on_words<Operation::equal>},
    {"setp", "ne", on_words<Operation::unequal>},
    {"setp", "lt", on_words<Operation::less>},
    {"setp", "le", on_words<Operation::less_or_equal>},
    {"setp", "gt", on_words<Operation::greater>},
    {"setp", "ge", on_words<Operation::greater_or_equal>},
});

inline Compute vector_compute_for(const Instruction& instruction) {
  if (instruction.modifiers.size() > 1) return nullptr;
  const std::string_view modifier = instruction.modifiers.empty() ? std::string_view() : instruction.modifiers[0];
  if (instruction.opcode == "cvt") {
    const NumberType from = instruction.source_type;
    const NumberType to = instruction.type;
    if (!modifier.empty() || from.is_floating() || to.is_floating() || std::min(from.bits, to.bits) < 32)
      return nullptr;
    return on_words<Operation::move>(to.bits <= from.bits ? to : from);
  }
  const auto* row = std::ranges::find_if(vector_rows, [&](const VectorRow& each) {
    return each.opcode == instruction.opcode && each.modifier == modifier;
  });
  return row == vector_rows.end() ? nullptr : row->choose(instruction.type);
}

}  // namespace gridscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
