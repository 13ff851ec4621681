#pragma once

// An explanation says what one thread did, in the terms of its source. Its text comes from the source, and every number
// from the record.

#include <map>
#include <string>
#include <vector>

#include "app/analysis/text/sentence.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

/// A formula reads `i` = `blockIdx.x * blockDim.x + threadIdx.x` = `3 * 256 + 232` = `1000`. The middle two parts may
/// be empty.
struct Formula {
  std::string name;
  Sentence as_written;
  Sentence with_numbers;
  std::string value;
};

/// A note is shown beside a line of source.
struct LineNote {
  /// The texts say the same thing, the longest first. The first that fits is shown.
  std::vector<std::string> texts;
  Tone tone = Tone::thread;
  /// A note is decisive if its line decided what became of the thread.
  bool decisive = false;
};

struct Explanation {
  std::string title;
  std::vector<Formula> formulas;
  Sentence verdict;
  /// The key is a line of the source.
  std::map<int, LineNote> notes;
};

/// The explanation has only its title until the trace has detail for the thread.
Explanation explain_thread(const Trace& trace, Count thread);

/// Explains an element that no thread touched, or that several threads did.
Explanation explain_element(const Trace& trace, std::size_t array, Count element, const std::vector<Visitor>& visitors);

}  // namespace gridscope
