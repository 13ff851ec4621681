// These types describe the requests that warps make of memory.
#pragma once

#include <span>
#include <vector>

#include "app/trace/launch.hpp"
#include "kernels/record/requests.hpp"

namespace gridscope {

/// The table has a tally for each of the code's operations on each of the user's global and shared arrays.
struct RequestTable {
  RequestTable() = default;
  RequestTable(const Code& code, const Launch& launch);

  /// For each column, this holds a position in the launch's arrays.
  std::vector<std::size_t> arrays;
  /// For each region, this holds its column plus one, or 0 if it has no column.
  std::array<std::uint8_t, record::region_count> columns{};
  /// The tallies are row-major, with a row for each memory operation and a column for each array.
  std::vector<record::RequestTally> tallies;
  /// The run that counts requests also counts floating-point additions and multiplications.
  Count flops = 0;

  record::RequestTally& at(std::size_t operation, record::Region region) {
    return tallies[operation * arrays.size() + columns[region] - 1];
  }
  /// `others` may be the tallies of several tables, one after another.
  void add(std::span<const record::RequestTally> others);
  bool operator==(const RequestTable&) const = default;
};

/// A request is made by the lanes of a warp that perform one operation on one array together.
struct Request {
  /// Bit n stands for lane n.
  std::uint32_t lanes = 0;
  /// Each lane's offset counts from the start of the array.
  std::array<Count, record::warp_size> offsets{};
  /// Each lane moves this many bytes.
  int bytes = 0;

  bool has(int lane) const { return (lanes >> lane & 1) != 0; }
  /// Returns whether the lane takes part, and its access is one that is performed.
  bool reaches(int lane, Count array_bytes) const {
    return has(lane) && offsets[lane] >= 0 && offsets[lane] < array_bytes && (offsets[lane] & (bytes - 1)) == 0;
  }
};

/// For each lane that reaches a shared array, this returns the pass of its phase that serves it, from 0. The other
/// lanes get -1. Lanes at one word are served together.
std::array<int, record::warp_size> passes_of(const Request& request, Count array_bytes);

/// `warp_start` is the number of the thread in lane 0.
record::RequestTally tally_of(const Request& request, record::Space space, Count array_bytes, Count warp_start);

}  // namespace gridscope
