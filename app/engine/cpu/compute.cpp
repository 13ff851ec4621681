#include "app/engine/cpu/compute.hpp"

#include <cmath>
#include <functional>
#include <utility>

#include "app/compile/opcodes.hpp"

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

Compute multiply_add(const Instruction& instruction) {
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

// A NaN loses to a number, and -0 is less than +0.
constexpr auto real_min = []<class T>(T a, T b) { return a == b ? (std::signbit(a) ? a : b) : std::fmin(a, b); };
constexpr auto real_max = []<class T>(T a, T b) { return a == b ? (std::signbit(a) ? b : a) : std::fmax(a, b); };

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

constexpr auto insert_bits = [](Bits field, Bits base, Bits position, Bits length) {
  position &= 0xff;
  length &= 0xff;
  if (position >= 64) return base;
  const Bits mask = (length >= 64 ? ~Bits{0} : (Bits{1} << length) - 1) << position;
  return (base & ~mask) | (field << position & mask);
};

/// Without the NaN rule of `to_bits`: only the sign changes.
Compute copy_sign(const Instruction& instruction) {
  if (!instruction.type.is_floating()) return nullptr;
  return on_integers<[]<class T>(T sign, T magnitude) {
    constexpr Bits sign_bit = Bits{1} << (bits_in<T> - 1);
    return (to_bits(sign) & sign_bit) | (to_bits(magnitude) & ~sign_bit);
  }>({NumberType::Kind::untyped, instruction.type.bits});
}

Compute pack(const Instruction& instruction) {
  return on_integers<[]<class T>(T low, T high) {
    constexpr unsigned half = bits_in<T> / 2;
    return to_bits(high) << half | (to_bits(low) & ((Bits{1} << half) - 1));
  }>(instruction.type);
}

struct Row {
  std::string_view opcode;
  Compute (*choose)(const Instruction&);
};

constexpr auto table = std::to_array<Row>({
    {"mov", on_bits<std::identity{}>},
    {"pack", pack},
    {"cvt", conversion_for},
    {"setp", comparison_for},
    {"selp", on_bits<[](Bits a, Bits b, Bits choice) { return (choice & 1) != 0 ? a : b; }>},
    {"add", on_bits_or_reals<std::plus<>{}>},
    {"sub", on_bits_or_reals<std::minus<>{}>},
    {"neg", on_bits_or_reals<std::negate<>{}>},
    {"mul", multiply},
    {"mad", multiply_add},
    {"fma", reals<[](auto a, auto b, auto c) { return std::fma(a, b, c); }>},
    {"div", either<quotient, std::divides<>{}>},
    {"rem", integers<remainder>},
    {"sqrt", reals<[](auto a) { return std::sqrt(a); }>},
    {"abs", either<[](auto a) { return std::cmp_less(a, 0) ? negated(a) : a; }, [](auto a) { return std::fabs(a); }>},
    {"min", either<[](auto a, auto b) { return std::min(a, b); }, real_min>},
    {"max", either<[](auto a, auto b) { return std::max(a, b); }, real_max>},
    {"copysign", copy_sign},
    {"and", on_bits<std::bit_and<>{}>},
    {"or", on_bits<std::bit_or<>{}>},
    {"xor", on_bits<std::bit_xor<>{}>},
    {"not", on_bits<std::bit_not<>{}>},
    {"shl", on_bits<shift_left>},
    {"shr", [](const Instruction&) -> Compute { return shift_right; }},
    {"bfi", on_bits<insert_bits>},
});

}  // namespace

Compute compute_for(const Instruction& instruction) {
  const auto* row = std::ranges::find(table, instruction.opcode, &Row::opcode);
  const Compute compute = row == table.end() ? nullptr : row->choose(instruction);
  if (compute == nullptr) throw_unsupported("the PTX instruction " + instruction.mnemonic(), instruction.line);
  return compute;
}

}  // namespace gridscope::cpu
