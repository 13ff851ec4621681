#pragma once

#include <stop_token>

#include "app/analysis/results/result_comparison.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

/// An origin says where the value of one element came from.
struct Origin {
  struct Read {
    /// This is a position in the launch's arrays.
    std::size_t array;
    Count element;
    std::uint64_t bits;
  };

  /// There is no thread if none wrote the element. Of several that did, this is one.
  std::optional<Count> thread;
  bool has_other_writers = false;
  /// These are elements of global and constant arrays, each once. Other threads may have brought them through shared
  /// memory.
  std::vector<Read> reads;
  bool has_more_reads = false;
};

/// The results view draws this: the comparison, and one element of it in full.
struct ResultCheck {
  ResultComparison comparison;
  /// This is a position in the comparison's arrays.
  std::size_t pair = 0;
  Count element = 0;
  Origin own;
  Origin expected;
};

/// Fills in the rest of a check that has its comparison. Without a chosen result it takes the first that is wrong.
void explain_result(ResultCheck& check, const Trace& attempt, const Counts& counts, const std::optional<Item>& chosen,
                    const std::stop_token& stop);

}  // namespace gridscope
