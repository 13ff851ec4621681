// These functions describe a kernel's accesses: one element for each thread, or many.
#pragma once

#include <optional>

#include "app/analysis/counts.hpp"
#include "app/analysis/text/sentence.hpp"

namespace gridscope {

/// Returns whether each thread with detail keeps to one place, the same in every array, and shares nothing with its
/// block.
bool is_one_to_one(const Trace& trace);

/// Returns a thread that touches the most elements, among the first threads with detail.
Count busiest_thread(const Trace& trace);

/// Returns a sentence such as "A thread reads 8 elements of A and 8 of B, and writes 1 of C". It is about blocks where
/// threads work together, and about `example` where the detail is not whole. It is empty if no global array is touched.
Sentence traffic_sentence(const Trace& trace, Count example);

}  // namespace gridscope
