#pragma once

#include "app/analysis/counts.hpp"
#include "app/analysis/findings.hpp"
#include "app/analysis/hardware/accesses.hpp"
#include "app/analysis/text/headline.hpp"

namespace gridscope {

/// All that is said about a launch as a whole.
struct Report {
  Counts counts;
  /// Empty until it has been looked for.
  std::optional<RaceCheck> race_check;
  /// Empty until a run has counted them.
  std::optional<AccessRows> accesses;
  Findings findings;
  /// See `is_one_to_one`.
  bool one_to_one = true;
  /// The thread to show while the user has chosen none.
  Count example = 0;
  Headline headline;

  /// The kinds of finding that may have been missed.
  std::span<const std::string_view> not_checked() const {
    return std::span(race_check_kinds).first(race_check && race_check->complete ? 0 : race_check_kinds.size());
  }
};

/// Draws the conclusions afresh from the report's counts and ordering, and the trace's detail.
void conclude(const Trace& trace, Report& report);

}  // namespace gridscope
