// The shape of a kernel's accesses: one element for each thread, or many.
#pragma once

#include <optional>

#include "app/analysis/counts.hpp"
#include "app/analysis/text/sentence.hpp"

namespace gridscope {

/// Whether each thread with detail keeps to one place, the same in every array, and shares nothing with its block.
bool is_one_to_one(const Trace& trace);

/// Among the first threads with detail, one that touches the most elements.
Count busiest_thread(const Trace& trace);

/// "A thread reads 8 elements of A and 8 of B, and writes 1 of C". Where threads work together it is about blocks, and
/// where the detail is not whole, about `example`. Empty if no global array is touched.
Sentence traffic_sentence(const Trace& trace, Count example);

}  // namespace gridscope
