#pragma once

// The addresses that a kernel sees are numbers, not mappings: each array sits in the middle of its own range of 2^40
// bytes, so an address names its array and element even when it is wrong, and is the same on both engines.

#include <cstdint>

namespace gridscope::record {

/// A region is the number of such a range. Region 0 holds nothing, so a null pointer is in no array.
using Region = std::uint32_t;

inline constexpr Region first_allocation_region = 1;
/// This region is each thread's own local memory.
inline constexpr Region frame_region = 64;
/// The regions from here on are `__shared__`, `__constant__` and `__device__` variables, and the compiler's tables.
inline constexpr Region first_symbol_region = 65;
/// A kernel's own malloc gives out this region. It is the first of those that no symbol of the module gets.
inline constexpr Region heap_region = 245;
/// The blocks of a grid count their arrivals at `grid.sync()` in this region.
inline constexpr Region grid_region = 246;
/// This region is each thread's stack for recursive calls.
inline constexpr Region stack_region = 247;
inline constexpr Region region_count = 248;

inline constexpr int region_bits = 40;
inline constexpr std::uint64_t half_region = std::uint64_t{1} << (region_bits - 1);

enum class Space : std::uint8_t { none, global, constant, shared, local };

constexpr std::uint64_t address_of(Region region) { return (std::uint64_t{region} << region_bits) + half_region; }

constexpr Region region_of(std::uint64_t address) {
  const std::uint64_t region = address >> region_bits;
  return region < region_count ? static_cast<Region>(region) : 0;
}

/// Returns the bytes from the start of the array. The result is negative ahead of the array.
constexpr std::int64_t offset_of(std::uint64_t address) {
  return static_cast<std::int64_t>((address & (2 * half_region - 1)) - half_region);
}

}  // namespace gridscope::record
