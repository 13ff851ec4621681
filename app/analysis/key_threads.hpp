#pragma once

#include <vector>

#include "app/analysis/counts.hpp"

namespace gridscope {

/// The threads that tell the launch's story, the most telling first: both sides of each change from one kind of thread
/// to another, and the first and last.
std::vector<Count> key_threads(const Trace& trace, const Counts& counts);

/// Both sides of each change from one kind of element to another, the array's ends, and the ends of any overrun.
std::vector<Count> key_elements(const Array& array, const ArrayCounts& counts);

}  // namespace gridscope
