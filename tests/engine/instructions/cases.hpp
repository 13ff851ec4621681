#pragma once

// Each instruction that the engines have has a case here, with values worked out from the PTX ISA.

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gridscope::testing::instructions {

using Bits = std::uint64_t;

/// `code` reads a, b and c as %ra, %rb and %rc (32 bits), %da (64 bits), %ha (16 bits) and so on, and sets %r, %d or
/// %p. Memory at %m holds a. %q starts as `c != 0`; %t, %e, %s and the bytes %b0 to %b3 are free. One thread runs it.
struct Case {
  std::string_view code;
  Bits expected;
  std::array<Bits, 3> inputs;
  /// For an approximation, the result's bits may be off by this much.
  Bits tolerance = 0;
};

constexpr Bits f(float value) { return std::bit_cast<std::uint32_t>(value); }
constexpr Bits d(double value) { return std::bit_cast<Bits>(value); }
constexpr Bits s(std::int32_t value) { return static_cast<std::uint32_t>(value); }
constexpr Bits l(std::int64_t value) { return static_cast<Bits>(value); }
inline constexpr Bits nan = 0x7fffffff;
inline constexpr Bits infinity = 0x7f800000;
inline constexpr Bits int_min = 0x80000000;
inline constexpr Bits int_max = 0x7fffffff;

std::vector<Case> integer_cases();
std::vector<Case> bit_cases();
std::vector<Case> real_cases();
std::vector<Case> comparison_cases();
std::vector<Case> conversion_cases();
std::vector<Case> memory_cases();
std::vector<Case> control_cases();
std::vector<Case> syntax_cases();

}  // namespace gridscope::testing::instructions
