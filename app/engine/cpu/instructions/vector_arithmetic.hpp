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

#include "app/engine/cpu/instructions/vectors.hpp"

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
  least,
  greatest,
  quotient,
  remainder,
  root,
  inverse_root,
  to_float,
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
  if constexpr (Op == unequal) return hn::Not(hn::Eq(a, b));
  if constexpr (Op == less) return hn::Lt(a, b);
  if constexpr (Op == less_or_equal) return hn::Le(a, b);
  if constexpr (Op == greater) return hn::Gt(a, b);
  if constexpr (Op == greater_or_equal) return hn::Ge(a, b);
}

HWY_INLINE Vector truth_of(auto holds) {
  const auto bits = hn::VecFromMask(hn::DFromM<decltype(holds)>(), holds);
  return hn::And(hn::BitCast(Words(), bits), hn::Set(Words(), 1));
}

template <class T>
HWY_INLINE auto in_doubles(Vector bits) {
  return hn::PromoteEvenTo(hn::Repartition<double, Words>(), as<T>(bits));
}

HWY_INLINE Vector rounded_to_floats(auto doubles) {
  const auto floats = hn::DemoteTo(hn::Rebind<float, Words>(), doubles);
  return hn::PromoteTo(Words(), hn::BitCast(hn::Rebind<std::uint32_t, Words>(), floats));
}

template <Operation Op, class V>
HWY_INLINE V real_result_of(V x, V y, V z) {
  using enum Operation;
  if constexpr (Op == add) return hn::Add(x, y);
  if constexpr (Op == subtract) return hn::Sub(x, y);
  if constexpr (Op == multiply) return hn::Mul(x, y);
  if constexpr (Op == multiply_add) return hn::MulAdd(x, y, z);
  if constexpr (Op == quotient) return hn::Div(x, y);
  if constexpr (Op == root) return hn::Sqrt(x);
  if constexpr (Op == inverse_root) {
    const auto roots = hn::Sqrt(in_doubles<float>(hn::BitCast(Words(), x)));
    return as<float>(rounded_to_floats(hn::Div(hn::Set(hn::DFromV<decltype(roots)>(), 1), roots)));
  }
}

/// A double holds the quotient of two 32-bit numbers closely enough to be cut to the right whole number.
template <Operation Op, class T>
HWY_INLINE Vector divided(Vector a, Vector b) {
  const auto is_zero = hn::Eq(low_half(b), hn::Zero(Words()));
  const auto ratio = hn::Div(in_doubles<T>(a), in_doubles<T>(hn::IfThenElse(is_zero, hn::Set(Words(), 1), b)));
  const Vector whole = hn::BitCast(Words(), hn::ConvertTo(hn::Rebind<std::int64_t, Words>(), ratio));
  const Vector rest = hn::Sub(a, hn::MulEven(as<std::uint32_t>(whole), as<std::uint32_t>(b)));
  return hn::IfThenElse(is_zero, hn::Set(Words(), ~std::uint64_t{0}), Op == Operation::quotient ? whole : rest);
}

/// `T` is the type of the sources. The product of two 32-bit numbers has all 64 bits, which serves both `.lo` and
/// `.wide`.
template <Operation Op, class T>
HWY_INLINE Vector result_of(Vector a, Vector b, Vector c) {
  using enum Operation;
  constexpr NumberType type{std::is_signed_v<T> ? NumberType::Kind::signed_integer : NumberType::Kind::untyped,
                            sizeof(T) * 8};
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  if constexpr (Op >= equal && sizeof(T) >= 4) {
    return truth_of(compared<Op>(as<T>(a), as<T>(b)));
  } else if constexpr (std::is_same_v<T, float>) {
    // The high halves mean nothing, and as subnormal numbers would slow the arithmetic down.
    const auto real = real_result_of<Op>(as<float>(low_half(a)), as<float>(low_half(b)), as<float>(low_half(c)));
    const auto nan = as<float>(hn::Set(Words(), to_bits(std::numeric_limits<float>::quiet_NaN())));
    return hn::BitCast(Words(), hn::IfThenElse(hn::IsNaN(real), nan, real));
  } else if constexpr (std::is_same_v<T, double>) {
    return hn::BitCast(Words(), real_result_of<Op>(as<double>(a), as<double>(b), as<double>(c)));
  } else if constexpr (Op >= equal) {
    return truth_of(compared<Op>(as<Wide>(widened(a, type)), as<Wide>(widened(b, type))));
  } else if constexpr (Op == least || Op == greatest) {
    return hn::BitCast(Words(), Op == least ? hn::Min(as<T>(a), as<T>(b)) : hn::Max(as<T>(a), as<T>(b)));
  } else if constexpr (Op == quotient || Op == remainder) {
    return divided<Op, T>(a, b);
  } else if constexpr (Op == to_float) {
    return rounded_to_floats(in_doubles<T>(a));
  } else if constexpr (Op == multiply || Op == multiply_add) {
    Vector product;
    if constexpr (sizeof(T) == 4) product = hn::BitCast(Words(), hn::MulEven(as<T>(a), as<T>(b)));
    if constexpr (sizeof(T) != 4) product = hn::Mul(a, b);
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
    if (Op == select) return hn::IfThenElse(hn::TestBit(c, hn::Set(Words(), 1)), a, b);
    return widened(a, type);
  }
}

template <Operation Op, class T = std::uint64_t>
void vectorwise(Lanes& result, const Lanes& a, const Lanes& b, const Lanes& c) {
  HWY_UNROLL(8)
  for (int lane = 0; lane < record::warp_size; lane += step)
    hn::Store(result_of<Op, T>(at(a, lane), at(b, lane), at(c, lane)), Words(), &result[lane]);
}

/// The divisor is a constant power of two. A negative number is rounded up, toward 0.
template <Operation Op, class T>
void divide_by_shifting(Lanes& result, const Lanes& a, const Lanes& b, const Lanes& /*c*/) {
  const int bits = std::countr_zero(b[0]);
  const auto below = as<T>(hn::Set(Words(), b[0] - 1));
  for (int lane = 0; lane < record::warp_size; lane += step) {
    const auto number = as<T>(at(a, lane));
    auto raised = number;
    if constexpr (std::is_signed_v<T>) raised = hn::Add(number, hn::And(hn::BroadcastSignBit(number), below));
    const auto found =
        Op == Operation::quotient ? hn::ShiftRightSame(raised, bits) : hn::Sub(number, hn::AndNot(below, raised));
    hn::Store(hn::BitCast(Words(), found), Words(), &result[lane]);
  }
}

template <class T>
VectorCompute shifting_division(const Instruction& instruction) {
  const Operand& divisor = instruction.operands[2];
  const auto value = static_cast<std::int32_t>(divisor.value);
  if (divisor.kind != Operand::Kind::constant || value <= 0 || !std::has_single_bit(static_cast<unsigned>(value)))
    return nullptr;
  return instruction.opcode == "div" ? divide_by_shifting<Operation::quotient, T>
                                     : divide_by_shifting<Operation::remainder, T>;
}

template <Operation Op, class Signed>
VectorCompute on_width_of(NumberType type) {
  if (type.is_floating() || type.bytes() != sizeof(Signed)) return nullptr;
  return type.is_signed() ? vectorwise<Op, Signed> : vectorwise<Op, std::make_unsigned_t<Signed>>;
}

template <Operation Op>
VectorCompute on_words(NumberType type) {
  return type.bits == 32 ? on_width_of<Op, std::int32_t>(type) : on_width_of<Op, std::int64_t>(type);
}

template <Operation Op>
VectorCompute on_integers(NumberType type) {
  return type.bits == 16 ? on_width_of<Op, std::int16_t>(type) : on_words<Op>(type);
}

template <Operation Op>
VectorCompute on_any(NumberType /*type*/) {
  return vectorwise<Op>;
}

template <Operation Op>
VectorCompute on_floats(NumberType type) {
  return type.is_floating() && type.bits == 32 ? vectorwise<Op, float> : nullptr;
}

template <Operation Op>
VectorCompute on_reals(NumberType type) {
  return type.is_floating() && type.bits == 64 ? vectorwise<Op, double> : on_floats<Op>(type);
}

template <Operation Op>
VectorCompute on_numbers(NumberType type) {
  return type.is_floating() ? on_reals<Op>(type) : on_integers<Op>(type);
}

/// Without the processor's own instruction, Highway would round twice.
inline VectorCompute fused_on_reals(NumberType type) {
  return HWY_NATIVE_FMA != 0 ? on_reals<Operation::multiply_add>(type) : nullptr;
}

struct VectorRow {
  std::string_view opcode;
  /// The instruction must have exactly this modifier, or none if this is empty.
  std::string_view modifier;
  VectorCompute (*choose)(NumberType);
};

inline constexpr auto vector_rows = std::to_array<VectorRow>({
    {"mov", "", on_any<Operation::move>},
    {"selp", "", on_any<Operation::select>},
    {"and", "", on_any<Operation::both>},
    {"or", "", on_any<Operation::either>},
    {"xor", "", on_any<Operation::one_of>},
    {"not", "", on_any<Operation::negation>},
    {"shl", "", on_any<Operation::shift_left>},
    {"shr", "", on_integers<Operation::shift_right>},
    {"add", "", on_numbers<Operation::add>},
    {"add", "rn", on_numbers<Operation::add>},
    {"sub", "", on_numbers<Operation::subtract>},
    {"sub", "rn", on_numbers<Operation::subtract>},
    {"mul", "", on_numbers<Operation::multiply>},
    {"mul", "rn", on_numbers<Operation::multiply>},
    {"fma", "rn", fused_on_reals},
    {"mul", "lo", on_words<Operation::multiply>},
    {"mul", "wide", on_words<Operation::multiply>},
    {"mad", "lo", on_words<Operation::multiply_add>},
    {"mad", "wide", on_words<Operation::multiply_add>},
    {"min", "", on_integers<Operation::least>},
    {"max", "", on_integers<Operation::greatest>},
    {"div", "", on_width_of<Operation::quotient, std::int32_t>},
    {"rem", "", on_width_of<Operation::remainder, std::int32_t>},
    {"div", "rn", on_reals<Operation::quotient>},
    {"sqrt", "rn", on_reals<Operation::root>},
    {"rsqrt", "approx", on_floats<Operation::inverse_root>},
    {"setp", "neu", on_reals<Operation::unequal>},
    {"setp", "eq", on_numbers<Operation::equal>},
    {"setp", "ne", on_integers<Operation::unequal>},
    {"setp", "lt", on_numbers<Operation::less>},
    {"setp", "le", on_numbers<Operation::less_or_equal>},
    {"setp", "gt", on_numbers<Operation::greater>},
    {"setp", "ge", on_numbers<Operation::greater_or_equal>},
});

inline VectorCompute vector_compute_for(const Instruction& instruction) {
  if (instruction.modifiers.size() > 1) return nullptr;
  const std::string_view modifier = instruction.modifiers.empty() ? std::string_view() : instruction.modifiers[0];
  if (instruction.opcode == "cvt") {
    const NumberType from = instruction.source_type;
    const NumberType to = instruction.type;
    if (modifier == "rn" && to.is_floating() && to.bits == 32)
      return on_width_of<Operation::to_float, std::int32_t>(from);
    if (!modifier.empty() || from.is_floating() || to.is_floating()) return nullptr;
    // A signed number that becomes an unsigned one of under 64 bits would have to be cut again.
    if (from.bits < to.bits && to.bits < 64 && from.is_signed() && !to.is_signed()) return nullptr;
    const NumberType kept = to.bits <= from.bits ? to : from;
    return kept.bits == 8 ? on_width_of<Operation::move, std::int8_t>(kept) : on_integers<Operation::move>(kept);
  }
  if (instruction.divides_integers() && instruction.type.bits == 32 && instruction.operands.size() > 2) {
    const auto choose =
        instruction.type.is_signed() ? shifting_division<std::int32_t> : shifting_division<std::uint32_t>;
    if (const VectorCompute shifting = choose(instruction)) return shifting;
  }
  const auto* row = std::ranges::find_if(vector_rows, [&](const VectorRow& each) {
    return each.opcode == instruction.opcode && each.modifier == modifier;
  });
  return row == vector_rows.end() ? nullptr : row->choose(instruction.type);
}

}  // namespace gridscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
