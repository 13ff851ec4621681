#pragma once

#include <string>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/sentence.hpp"

namespace gridscope {

struct Headline {
  /// The title says what happened, with its counts.
  Sentence title;
  /// The detail gives the launch's arithmetic, and what it means for the output.
  std::string detail;
};

struct Report;

/// Makes the headline from the rest of the report.
Headline headline_of(const Trace& trace, const Report& report);

/// Returns whether out-of-bounds threads that run are a mistake. In a tiled kernel they may well be helping their
/// block.
bool strays_do_harm(const Findings& findings, const Trace& trace);

/// A filter is the one condition that stopped every filtered thread, with the result that did it.
struct Filter {
  std::size_t condition;
  bool result;
};
std::optional<Filter> sole_filter(const Trace& trace);

/// Returns the place of the condition that stopped a filtered thread, among all those that the thread evaluated.
std::size_t filtering_decision(const Trace& trace, const ThreadDetail& thread);

}  // namespace gridscope
