#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "app/program/number_type.hpp"
#include "kernels/record/record.hpp"

namespace gridscope::cpu {

/// `Lanes` is one register of a warp. A value narrower than 64 bits is in the low bits, and the rest mean nothing.
struct alignas(64) Lanes : std::array<std::uint64_t, record::warp_size> {};

/// Bit n stands for lane n.
using LaneMask = std::uint32_t;

inline constexpr LaneMask all_lanes = ~LaneMask{0};
constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr LaneMask first_lanes(int count) { return static_cast<LaneMask>((std::uint64_t{1} << count) - 1); }
/// The oldest processors cannot count bits quickly, so the usual masks come first.
constexpr int count_lanes(LaneMask mask) {
  return mask == all_lanes ? record::warp_size : mask == 0 ? 0 : std::popcount(mask);
}

void for_each_lane(LaneMask mask, const auto& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

template <class T>
constexpr T from_bits(std::uint64_t bits) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
std::uint64_t to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    // A GPU's single-precision arithmetic gives this one NaN, whatever went in.
    return std::isnan(value) ? 0x7fffffff : std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<std::uint64_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

}  // namespace gridscope::cpu
