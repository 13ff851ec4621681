// The shared and constant arrays as one block used them, from its detail.
#pragma once

#include <vector>

#include "app/analysis/order/race_check.hpp"
#include "app/figure/shown_array.hpp"

namespace gridscope {

struct Location {
  std::size_t array;
  Count element;

  auto operator<=>(const Location&) const = default;
};

/// A write to shared or global memory, and the shared elements that its thread read for it since the last barrier.
struct Transfer {
  Count thread;
  Location to;
  /// Not known for an atomic.
  std::optional<std::uint64_t> bits;
  std::vector<Location> from;
};

struct BlockMemory {
  Count block = 0;
  std::vector<ShownArray> arrays;
  /// The writes to shared memory, for each stretch between barriers that has any.
  std::vector<std::vector<Transfer>> steps;
  std::vector<Transfer> outputs;
};

/// Without the block's detail, every element is untouched.
BlockMemory block_memory(const Trace& trace, const std::optional<RaceCheck>& race_check, Count block);

}  // namespace gridscope
