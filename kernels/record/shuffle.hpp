#pragma once

// This header says which lane a shuffle reads from. CUDA leaves the value open if that lane takes no part, and both
// engines give 0.

#include <cstdint>

#include "kernels/record/record.hpp"

namespace gridscope::record {

enum class ShuffleMode : std::uint8_t { up, down, butterfly, index };

struct ShuffleSource {
  int lane;
  /// If the source is not inside the segment, the lane reads from itself.
  bool inside;
};

/// `b` and `c` are as in PTX: `c` holds the bits of a lane's number that name its segment of the warp, and below those
/// the bound within the segment.
constexpr ShuffleSource shuffle_source(ShuffleMode mode, int lane, std::uint64_t b, std::uint64_t c) {
  constexpr int lane_bits = warp_size - 1;
  const int amount = static_cast<int>(b & lane_bits);
  const int segment_bits = static_cast<int>(c >> 8 & lane_bits);
  const int first = lane & segment_bits;
  const int bound = first | (static_cast<int>(c & lane_bits) & ~segment_bits);
  const int source = mode == ShuffleMode::up          ? lane - amount
                     : mode == ShuffleMode::down      ? lane + amount
                     : mode == ShuffleMode::butterfly ? lane ^ amount
                                                      : first | (amount & ~segment_bits);
  const bool inside = mode == ShuffleMode::up ? source >= bound : source <= bound;
  return {inside ? source : lane, inside};
}

}  // namespace gridscope::record
