#pragma once

// What one thread did, in the terms of its source. Text comes from the source, and every number from the record.

#include <map>
#include <string>
#include <vector>

#include "app/analysis/text/sentence.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// `i` = `blockIdx.x * blockDim.x + threadIdx.x` = `3 * 256 + 232` = `1000`. The middle two may be empty.
struct Formula {
  std::string name;
  Sentence as_written;
  Sentence with_numbers;
  std::string value;
};

/// What to show beside a line of source.
struct LineNote {
  /// Ways to say it, the longest first, for the first that fits.
  std::vector<std::string> texts;
  Tone tone = Tone::thread;
  /// Whether this line decided the thread's fate.
  bool decisive = false;
};

struct Explanation {
  std::string title;
  std::vector<Formula> formulas;
  Sentence verdict;
  /// By line.
  std::map<int, LineNote> notes;
};

/// Only the title, until the trace has detail for the thread.
Explanation explain_thread(const Trace& trace, Count thread);

/// For an element that no thread touched, or several did.
Explanation explain_element(const Trace& trace, std::size_t array, Count element, const std::vector<Visitor>& visitors);

}  // namespace gridscope
