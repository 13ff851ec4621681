// These types say what each load and store in the source costs, over the whole launch.
#pragma once

#include "app/trace/requests.hpp"

namespace gridscope {

/// A row is about one operation on one array.
struct AccessRow {
  std::size_t operation = 0;
  std::size_t array = 0;
  int line = 0;
  record::Access access = record::Access::read;
  bool shared = false;
  /// The text is the access as written, such as `A[i + 1]`, where that is certain. Otherwise it is the array's name.
  std::string text;
  record::RequestTally tally{};

  /// Returns "read", "write" or "atomic".
  std::string_view verb() const;
  Count requests() const { return static_cast<Count>(tally.requests); }
  /// Returns the sectors of global memory, or the passes through the banks of shared memory.
  Count cost() const { return static_cast<Count>(tally.cost); }
  /// Returns the bytes that are fetched and not used. For shared memory, it returns what the extra passes of conflicts
  /// could have moved.
  Count wasted_bytes() const;
  /// Returns the share of the fetched bytes that are used, or the share of the passes that are needed.
  double efficiency() const;
};

using AccessRows = std::vector<AccessRow>;

/// Returns a row for each access that any warp performs, ordered by line and then by evaluation.
AccessRows access_rows(const Program& program, const Launch& launch, const RequestTable& table);

/// Returns the positions of the rows, the most wasteful first.
std::vector<std::size_t> ranked_by_waste(std::span<const AccessRow> rows);

/// The traffic is what all threads together load, store and compute. An atomic is a load and a store.
struct LaunchTraffic {
  /// These two count elements.
  Count global_loads = 0;
  Count global_stores = 0;
  Count loaded_bytes = 0;
  Count flops = 0;
};
LaunchTraffic traffic_of(const Program& program, const Launch& launch, const AccessRows& rows, Count flops);

struct AccessTotals {
  Count sectors = 0;
  /// This counts the ways of the worst request to shared memory. It is 0 if there is no such request.
  int bank_ways = 0;

  bool operator==(const AccessTotals&) const = default;
};
AccessTotals totals_of(const AccessRows& rows);

}  // namespace gridscope
