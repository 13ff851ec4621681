// These types show how one block used the shared and constant arrays. They are made from the block's detail.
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

/// A transfer is a write, together with the shared elements that its thread read for it since the last barrier.
struct Transfer {
  Count thread;
  Location to;
  /// The value is not known for an atomic.
  std::optional<std::uint64_t> bits;
  std::vector<Location> from;
};

struct BlockMemory {
  Count block = 0;
  std::vector<ShownArray> arrays;
  /// Each interval between barriers that writes to shared memory has a list of those writes.
  std::vector<std::vector<Transfer>> steps;
  std::vector<Transfer> outputs;
};

/// Without the block's detail, every element is untouched.
BlockMemory block_memory(const Trace& trace, const std::optional<RaceCheck>& race_check, Count block);

}  // namespace gridscope
