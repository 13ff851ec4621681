#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gridscope {

/// This is one of PTX's fundamental types. A value of any of them is carried in the low bits of a `std::uint64_t`.
struct NumberType {
  enum class Kind : std::uint8_t { untyped, unsigned_integer, signed_integer, floating, predicate };
  Kind kind = Kind::untyped;
  int bits = 0;

  constexpr int bytes() const { return bits / 8; }
  constexpr bool is_signed() const { return kind == Kind::signed_integer; }
  constexpr bool is_floating() const { return kind == Kind::floating; }
  constexpr bool is_integer() const { return kind == Kind::unsigned_integer || is_signed(); }
  bool operator==(const NumberType&) const = default;
};

inline constexpr NumberType half_type{NumberType::Kind::floating, 16};

/// Reads a name such as "s32", "f64" or "pred".
std::optional<NumberType> number_type_named(std::string_view name);
std::string name_of(NumberType type);

/// Returns the value's own bits, with the rest filled by its sign or with zeros.
constexpr std::uint64_t widened(std::uint64_t bits, NumberType type) {
  const int spare = 64 - type.bits;
  return type.is_signed() ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare)
                          : bits << spare >> spare;
}

double real_value(std::uint64_t bits, NumberType type);
/// Returns the nearest half. Every NaN becomes the one that a GPU gives.
std::uint16_t nearest_half(double value);
/// A floating-point value is rounded to five digits.
std::string value_text(std::uint64_t bits, NumberType type);
/// A floating-point value is rounded to about three digits.
std::string brief_value(std::uint64_t bits, NumberType type);

}  // namespace gridscope
