#pragma once

#include <string>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/sentence.hpp"

namespace gridscope {

struct Headline {
  /// What happened, with its counts.
  Sentence title;
  /// The launch's arithmetic, and what it means for the output.
  std::string detail;
};

struct Report;

/// From the rest of the report.
Headline headline_of(const Trace& trace, const Report& report);

/// Whether out-of-bounds threads that run are a mistake. In a tiled kernel they may well be helping their block.
bool strays_do_harm(const Findings& findings, const Trace& trace);

/// The one condition that stopped every filtered thread, and the result that did it.
struct Filter {
  std::size_t condition;
  bool result;
};
std::optional<Filter> sole_filter(const Trace& trace);

}  // namespace gridscope
