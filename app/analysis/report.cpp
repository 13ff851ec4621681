#include "app/analysis/report.hpp"

#include "app/analysis/traffic.hpp"

namespace gridscope {
namespace {

/// Returns the first thread with the most serious problem, or else one that shows what the kernel does.
Count example_thread(const Trace& trace, const Report& report) {
  const Group strays = report.counts.threads(is_stray);
  if (strays.count > 0 && strays_do_harm(report.findings, trace)) return strays.first;
  for (const Finding& finding : report.findings) {
    if (finding.thread && (finding.severity != Severity::note || !finding.answers.empty())) return *finding.thread;
  }
  if (!report.one_to_one) return busiest_thread(trace);
  const Group filtered = report.counts.threads(is_filtered);
  return filtered.count > 0 ? filtered.first : trace.launch->threads() - 1;
}

}  // namespace

void conclude(const Trace& trace, Report& report) {
  report.findings = find_all({trace, report.counts, report.race_check});
  if (report.other_sizes) add_finding(report.findings, *report.other_sizes);
  report.one_to_one = is_one_to_one(trace);
  report.example = example_thread(trace, report);
  report.headline = headline_of(trace, report);
}

}  // namespace gridscope
