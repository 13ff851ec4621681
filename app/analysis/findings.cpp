#include "app/analysis/findings.hpp"

namespace gridscope {

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

Findings find_all(const Trace& trace, const Counts& counts) {
  constexpr std::array checks = {check_illegal_access, check_faults, check_uncovered, check_idle_blocks};
  Findings findings;
  for (const auto check : checks) check(trace, counts, findings);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

Finding invalid_launch(const Refusal& refusal) {
  return {"invalid-launch", Severity::error, "CUDA would refuse this launch. " + refusal.sentence()};
}

}  // namespace gridscope
