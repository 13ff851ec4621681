#include "app/analysis/results/costs.hpp"

#include <cmath>

#include "app/base/geometry.hpp"
#include "app/base/words.hpp"

namespace gridscope {

Costs costs_of(const Trace& trace, const Report& report) {
  const AccessRows rows = report.accesses.value_or(AccessRows());
  const Count working = trace.launch->threads() - report.counts.threads(is_filtered).count;
  const double loads = real(report.traffic.value_or(LaunchTraffic()).global_loads) / real(std::max<Count>(working, 1));
  Costs costs = {{Cost::loads, std::ceil(loads * 100) / 100},
                 {Cost::sectors, real(totals_of(rows).sectors)},
                 {Cost::bank_conflicts, 0},
                 {Cost::divergent_warps, real(report.counts.divergent_warps)}};
  for (const AccessRow& row : rows) {
    if (row.shared) costs[Cost::bank_conflicts] += static_cast<double>(row.tally.cost - row.tally.phases);
  }
  return costs;
}

std::string cost_text(Cost cost, double amount) {
  const auto whole = static_cast<Count>(amount);
  switch (cost) {
    case Cost::loads: return fmt::format("{} global {} for each thread", amount, amount == 1 ? "load" : "loads");
    case Cost::sectors: return counted(whole, "sector");
    case Cost::bank_conflicts: return counted(whole, "bank conflict");
    case Cost::divergent_warps: break;
  }
  return counted(whole, "divergent warp");
}

}  // namespace gridscope
