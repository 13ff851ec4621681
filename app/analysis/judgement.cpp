#include "app/analysis/judgement.hpp"

#include <algorithm>

namespace gridscope {
namespace {

bool are_one_finding(const Finding& a, const Finding& b) {
  return a.kind == b.kind && a.array == b.array &&
         (!is_about_coverage(a) || (a.severity == b.severity && a.count == b.count));
}

}  // namespace

void agree_with(const Judgement& judgement, const Trace& trace, Report& report) {
  const Findings& judged = judgement.findings;
  Findings& findings = report.findings;
  std::erase_if(findings, [&](const Finding& own) {
    return is_about_coverage(own) &&
           std::ranges::none_of(judged, [&](const Finding& each) { return are_one_finding(own, each); });
  });
  const bool has_same_lines = trace.program->source == judgement.source;
  for (const Finding& each : judged) {
    const auto own = std::ranges::find_if(findings, [&](const Finding& one) { return are_one_finding(one, each); });
    if (own == findings.end()) {
      if (each.severity == Severity::note && !is_about_coverage(each)) continue;
      findings.push_back(each);
      if (!has_same_lines) findings.back().line = 0;
    } else if (each.kind == FindingKind::illegal_access && !each.cause.empty() && each.remedies.empty()) {
      // The cause may be in the host code, and then a change to the kernel would only hide it.
      if (std::exchange(own->cause, each.cause) != each.cause) own->fix.reset();
    }
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  report.headline = headline_of(trace, report);
}

}  // namespace gridscope
