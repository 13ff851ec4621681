#include "app/analysis/hardware/accesses.hpp"

#include <algorithm>
#include <numeric>

#include "app/base/geometry.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

/// A row gets its text only where the source has just as many subscripts of that kind as there are rows.
void quote_rows(const Program& program, const Launch& launch, AccessRows& rows) {
  const std::vector<Lines> statements = statements_of(*program.syntax);
  std::map<std::tuple<int, std::size_t, record::Access>, std::vector<AccessRow*>> alike;
  for (AccessRow& row : rows) {
    if (row.line < std::ssize(statements)) alike[{statements[row.line].first, row.array, row.access}].push_back(&row);
  }
  for (auto& [key, group] : alike) {
    const auto& [line, array, access] = key;
    std::ranges::sort(group, {}, &AccessRow::operation);
    const std::vector<std::string> texts =
        subscripts_in(*program.syntax, statements[line], launch.arrays[array].name, access);
    for (std::size_t i = 0; texts.size() == group.size() && i < texts.size(); ++i) group[i]->text = texts[i];
  }
}

}  // namespace

std::string_view AccessRow::verb() const {
  return access == record::Access::read ? "read" : access == record::Access::write ? "write" : "atomic";
}

Count AccessRow::wasted_bytes() const {
  return static_cast<Count>(shared ? (tally.cost - tally.phases) * record::bank_count * record::bank_bytes
                                   : tally.cost * record::sector_bytes - tally.bytes);
}

double AccessRow::efficiency() const {
  if (cost() == 0) return 1;
  return shared ? static_cast<double>(tally.phases) / real(cost())
                : static_cast<double>(tally.bytes) / real(cost() * record::sector_bytes);
}

AccessRows access_rows(const Program& program, const Launch& launch, const RequestTable& table) {
  AccessRows rows;
  for (std::size_t i = 0; i < table.tallies.size(); ++i) {
    if (table.tallies[i].requests == 0) continue;
    const std::size_t operation = i / table.arrays.size();
    const std::size_t array = table.arrays[i % table.arrays.size()];
    const Operation& made = program.code.operations[operation];
    rows.push_back({operation, array, made.line, made.access, launch.arrays[array].space == record::Space::shared,
                    launch.arrays[array].name, table.tallies[i]});
  }
  std::ranges::stable_sort(rows, {}, &AccessRow::line);
  quote_rows(program, launch, rows);
  return rows;
}

std::vector<std::size_t> ranked_by_waste(std::span<const AccessRow> rows) {
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t row) { return rows[row].wasted_bytes(); });
  return order;
}

LaunchTraffic traffic_of(const Program& program, const Launch& launch, const AccessRows& rows, Count flops) {
  // A line may move an element in several parts, or only one member of it.
  struct Moved {
    Count bytes = 0;
    Count most_lanes = 0;
  };
  std::map<std::tuple<int, std::size_t, record::Access>, Moved> lines;
  for (const AccessRow& row : rows) {
    if (row.shared) continue;
    Moved& moved = lines[{row.line, row.array, row.access}];
    moved.bytes += static_cast<Count>(row.tally.lanes) * program.code.operations[row.operation].bytes;
    moved.most_lanes = std::max(moved.most_lanes, static_cast<Count>(row.tally.lanes));
  }
  LaunchTraffic traffic{.flops = flops};
  for (const auto& [key, moved] : lines) {
    const auto& [line, array, access] = key;
    const Count elements = std::max(ceil_div(moved.bytes, launch.arrays[array].element.bytes), moved.most_lanes);
    if (access != record::Access::read) traffic.global_stores += elements;
    if (access == record::Access::write) continue;
    traffic.global_loads += elements;
    traffic.loaded_bytes += moved.bytes;
  }
  return traffic;
}

AccessTotals totals_of(const AccessRows& rows) {
  AccessTotals totals;
  for (const AccessRow& row : rows) {
    if (row.shared) totals.bank_ways = std::max(totals.bank_ways, record::worst_of(row.tally));
    if (!row.shared) totals.sectors += row.cost();
  }
  return totals;
}

}  // namespace gridscope
