#pragma once

#include "app/analysis/counts.hpp"
#include "app/analysis/findings.hpp"
#include "app/analysis/hardware/accesses.hpp"
#include "app/analysis/text/headline.hpp"

namespace gridscope {

/// A report holds all that is said about a launch as a whole.
struct Report {
  Counts counts;
  /// This is empty until the race check has run.
  std::optional<RaceCheck> race_check;
  /// These two are empty until a run has counted the requests.
  std::optional<AccessRows> accesses;
  std::optional<LaunchTraffic> traffic;
  /// This note comes from other launches, so it outlasts `conclude`. It is among the findings too.
  std::optional<Finding> other_sizes;
  Findings findings;
  /// See `is_one_to_one`.
  bool one_to_one = true;
  /// This thread is shown until the user selects one.
  Count example = 0;
  Headline headline;

  /// Returns the kinds of finding that may have been missed.
  std::span<const FindingKind> not_checked() const {
    return std::span(race_check_kinds).first(race_check && race_check->complete ? 0 : race_check_kinds.size());
  }
};

/// Works out the findings, the example and the headline again, from the counts, the race check and the trace's detail.
void conclude(const Trace& trace, Report& report);

}  // namespace gridscope
