#pragma once

// An array's contents before the launch are a function of the position alone. So either engine can make any part of any
// array at any time, and nothing has to be stored.

#include <bit>
#include <cstdint>

namespace gridscope::record {

enum class Pattern : std::uint8_t { zero, iota, random, permutation, offsets };

struct Fill {
  Pattern pattern = Pattern::zero;
  bool floating = false;
  /// This is the size of one number. An element such as `float3` holds several.
  std::uint32_t bytes = 1;
  /// `random` picks among `choices` whole numbers from `lowest` on; `permutation` shuffles [0, choices).
  std::int64_t lowest = 0;
  std::uint64_t choices = 1;
  /// For `permutation`, the seed is the stride. It must share no factor with `choices`.
  std::uint64_t seed = 0;
  /// A floating-point value is the whole number divided by this.
  double divisor = 1;
  bool operator==(const Fill&) const = default;
};

/// This is the finaliser of SplitMix64.
constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// For `random`, this returns which of the choices the number at `index` is.
constexpr std::uint64_t random_choice(const Fill& fill, std::uint64_t index) {
  return (scrambled(index + fill.seed) >> 32) * fill.choices >> 32;
}

/// Memory and variables that nothing has set hold this in each byte, which is far from 0 in any type.
inline constexpr std::uint8_t unset_byte = 0xCD;

/// Rounds toward zero. A number outside the range of normal halves becomes 0 or the largest.
constexpr std::uint64_t half_bits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const int magnitude = static_cast<int>(bits << 1 >> 14) - ((127 - 15) << 10);
  return bits >> 31 << 15 | (magnitude < 0x400 ? 0 : magnitude < 0x7c00 ? magnitude : 0x7bff);
}

/// Returns the bits that stand for a whole number, of which the low `fill.bytes` bytes count.
constexpr std::uint64_t bits_for(const Fill& fill, std::uint64_t whole) {
  if (!fill.floating) return whole;
  const double value = static_cast<double>(static_cast<std::int64_t>(whole)) / fill.divisor;
  if (fill.bytes == 2) return half_bits(static_cast<float>(value));
  if (fill.bytes == sizeof(float)) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<std::uint64_t>(value);
}

constexpr std::uint64_t fill_bits(const Fill& fill, std::uint64_t index) {
  std::uint64_t whole = 0;
  if (fill.pattern == Pattern::iota) whole = index;
  // The rows between these offsets have 2, 3 and 4 elements in turn, so no offset is over 3 times its index.
  if (fill.pattern == Pattern::offsets) whole = 3 * index - (index % 3 == 0 ? 0 : 1);
  if (fill.pattern == Pattern::permutation)
    whole = ((index < fill.choices ? index : index % fill.choices) + 1) * fill.seed % fill.choices;
  if (fill.pattern == Pattern::random) whole = static_cast<std::uint64_t>(fill.lowest) + random_choice(fill, index);
  return bits_for(fill, whole);
}

}  // namespace gridscope::record
