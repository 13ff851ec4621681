#pragma once

// A whole program knows more about a launch than the launch shows when it runs again alone.

#include "app/analysis/report.hpp"

namespace gridscope {

/// Other launches may make up for such a finding.
inline bool is_about_coverage(const Finding& finding) {
  return (finding.kind == FindingKind::uncovered || finding.kind == FindingKind::unread) && !finding.array.empty();
}

/// A judgement is what a program's run found in one of its launches.
struct Judgement {
  Findings findings;
  /// The findings' lines are those of this source.
  std::string source;
};

/// Makes the report of the launch alone agree with the program's.
void agree_with(const Judgement& judgement, const Trace& trace, Report& report);

}  // namespace gridscope
