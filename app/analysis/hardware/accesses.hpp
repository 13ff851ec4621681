// What each load and store in the source costs, over the whole launch.
#pragma once

#include "app/trace/requests.hpp"

namespace gridscope {

/// One operation on one array.
struct AccessRow {
  std::size_t operation = 0;
  std::size_t array = 0;
  int line = 0;
  record::Access access = record::Access::read;
  bool shared = false;
  /// As written, `A[i + 1]`, where that is certain; else the array's name.
  std::string text;
  record::RequestTally tally{};

  /// "read", "write" or "atomic".
  std::string_view verb() const;
  Count requests() const { return static_cast<Count>(tally.requests); }
  /// Sectors, or passes through the banks.
  Count cost() const { return static_cast<Count>(tally.cost); }
  /// Fetched and not used; for shared memory, what the passes that conflicts add could have moved.
  Count wasted_bytes() const;
  /// The share of what is fetched that is used, or of the passes that are needed.
  double efficiency() const;
};

using AccessRows = std::vector<AccessRow>;

/// Those that any warp performs, by line and then in the order of evaluation.
AccessRows access_rows(const Program& program, const Launch& launch, const RequestTable& table);

/// Their positions, the most wasteful first.
std::vector<std::size_t> ranked_by_waste(std::span<const AccessRow> rows);

struct AccessTotals {
  Count sectors = 0;
  /// In the worst request to shared memory; 0 if there is none.
  int bank_ways = 0;

  bool operator==(const AccessTotals&) const = default;
};
AccessTotals totals_of(const AccessRows& rows);

}  // namespace gridscope
