#include "app/engine/cpu/instructions/compute.hpp"

#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "app/program/opcodes.hpp"

namespace gridscope::cpu {
namespace {

using Bits = std::uint64_t;
__extension__ using Signed128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

template <class T>
constexpr unsigned bits_in = sizeof(T) * 8;

/// The low bits of a sum, a product or a bitwise operation depend neither on the width nor on the sign.
template <auto Function>
Compute on_bits(const Instruction& /*instruction*/) {
  return lanewise<Bits, Function>;
}

template <auto Function>
Compute on_bits_or_reals(const Instruction& instruction) {
  return instruction.type.is_floating() ? on_reals<Function>(instruction.type) : lanewise<Bits, Function>;
}

template <auto Function>
Compute reals(const Instruction& instruction) {
  return on_reals<Function>(instruction.type);
}

template <auto Function>
Compute integers(const Instruction& instruction) {
  return on_integers<Function>(instruction.type);
}

template <auto OnIntegers, auto OnReals>
Compute either(const Instruction& instruction) {
  return instruction.type.is_floating() ? reals<OnReals>(instruction) : integers<OnIntegers>(instruction);
}

template <auto Function>
Compute sum(const Instruction& instruction) {
  if (instruction.type.is_floating() || !instruction.has("sat")) return on_bits_or_reals<Function>(instruction);
  return lanewise<std::int32_t, [](std::int64_t a, std::int64_t b) {
    using Limits = std::numeric_limits<std::int32_t>;
    return std::clamp<std::int64_t>(Function(a, b), Limits::min(), Limits::max());
  }>;
}

constexpr auto wide_product = []<class T>(T a, T b) { return static_cast<Bits>(a) * static_cast<Bits>(b); };
constexpr auto high_product = []<class T>(T a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, Signed128, Unsigned128>;
  return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b) >> bits_in<T>);
};

Compute multiply(const Instruction& instruction) {
  if (instruction.has("wide")) return integers<wide_product>(instruction);
  if (instruction.has("hi")) return integers<high_product>(instruction);
  return on_bits_or_reals<std::multiplies<>{}>(instruction);
}

template <class T>
constexpr auto wide_multiply_add =
    [](Bits a, Bits b, Bits c) { return wide_product(from_bits<T>(a), from_bits<T>(b)) + c; };

constexpr auto fused = [](auto a, auto b, auto c) { return std::fma(a, b, c); };

Compute multiply_add(const Instruction& instruction) {
  if (instruction.type.is_floating()) return reals<fused>(instruction);
  if (instruction.has("sat")) return nullptr;
  if (instruction.has("hi"))
    return integers<[](auto a, auto b, auto c) { return to_bits(high_product(a, b)) + to_bits(c); }>(instruction);
  if (instruction.has("lo")) return lanewise<Bits, [](Bits a, Bits b, Bits c) { return a * b + c; }>;
  if (!instruction.has("wide") || instruction.type.bits != 32) return nullptr;
  if (instruction.type.is_signed()) return lanewise<Bits, wide_multiply_add<std::int32_t>>;
  return lanewise<Bits, wide_multiply_add<std::uint32_t>>;
}

template <class T>
constexpr T negated(T a) {
  return static_cast<T>(0 - static_cast<Bits>(a));
}

// PTX leaves division by zero open. Both engines give all ones, as an H100 does.
constexpr auto quotient = []<class T>(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? negated(a) : static_cast<T>(a / b);
};
constexpr auto remainder = []<class T>(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? T{0} : static_cast<T>(a % b);
};

/// The fast division multiplies by the reciprocal, which is flushed to zero for the largest divisors.
constexpr auto fast_quotient = [](float a, float b) {
  return std::fabs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b;
};

Compute divide(const Instruction& instruction) {
  return instruction.has("approx") ? lanewise<float, fast_quotient> : either<quotient, std::divides<>{}>(instruction);
}

// A NaN loses to a number. That holds for a signalling NaN too, unlike in the C library. -0 is less than +0.
constexpr auto real_min = []<class T>(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
};
constexpr auto real_max = []<class T>(T a, T b) {
  return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
};
// These two functions leave a NaN's sign as it is.
constexpr auto real_abs = [](auto a) { return std::isnan(a) ? a : std::fabs(a); };
constexpr auto real_negation = [](auto a) { return std::isnan(a) ? a : -a; };

Compute negate(const Instruction& instruction) {
  return instruction.type.is_floating() ? reals<real_negation>(instruction) : lanewise<Bits, std::negate<>{}>;
}

/// The NaN rule of `to_bits` does not apply here, as only the sign changes.
Compute copy_sign(const Instruction& instruction) {
  if (!instruction.type.is_floating()) return nullptr;
  return on_integers<[]<class T>(T sign, T magnitude) {
    constexpr Bits sign_bit = Bits{1} << (bits_in<T> - 1);
    return (to_bits(sign) & sign_bit) | (to_bits(magnitude) & ~sign_bit);
  }>({NumberType::Kind::untyped, instruction.type.bits});
}

constexpr auto arithmetic_operations = std::to_array<Implementation>({
    {"mov", on_bits<std::identity{}>},
    {"cvt", conversion_for},
    {"setp", comparison_for},
    {"selp", on_bits<[](Bits a, Bits b, Bits choice) { return (choice & 1) != 0 ? a : b; }>},
    {"add", sum<std::plus<>{}>},
    {"sub", sum<std::minus<>{}>},
    {"neg", negate},
    {"mul", multiply},
    {"mad", multiply_add},
    {"fma", reals<fused>},
    {"div", divide},
    {"rem", integers<remainder>},
    {"abs", either<[](auto a) { return std::cmp_less(a, 0) ? negated(a) : a; }, real_abs>},
    {"min", either<[](auto a, auto b) { return std::min(a, b); }, real_min>},
    {"max", either<[](auto a, auto b) { return std::max(a, b); }, real_max>},
    {"copysign", copy_sign},
    {"and", on_bits<std::bit_and<>{}>},
    {"or", on_bits<std::bit_or<>{}>},
    {"xor", on_bits<std::bit_xor<>{}>},
    {"not", on_bits<std::bit_not<>{}>},
});

}  // namespace

Compute choose_from(std::span<const Implementation> rows, const Instruction& instruction) {
  const auto row = std::ranges::find(rows, instruction.opcode, &Implementation::opcode);
  return row == rows.end() ? nullptr : row->choose(instruction);
}

Compute compute_for(const Instruction& instruction) {
  Compute compute = choose_from(arithmetic_operations, instruction);
  for (const auto family : {bit_operation_for, short_arithmetic_for, real_function_for}) {
    if (compute == nullptr) compute = family(instruction);
  }
  if (compute == nullptr) throw_unsupported(instruction);
  return compute;
}

}  // namespace gridscope::cpu
