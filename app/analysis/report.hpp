#pragma once

#include "app/analysis/counts.hpp"
#include "app/analysis/findings.hpp"
#include "app/analysis/headline.hpp"

namespace gridscope {

/// All that is said about a launch as a whole.
struct Report {
  Counts counts;
  Findings findings;
  Headline headline;
};

inline Report analyse(const Trace& trace) {
  Report report{.counts = count(trace)};
  report.findings = find_all(trace, report.counts);
  report.headline = headline_of(trace, report.counts, report.findings);
  return report;
}

}  // namespace gridscope
