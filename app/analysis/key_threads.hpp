#pragma once

#include <vector>

#include "app/analysis/counts.hpp"

namespace gridscope {

/// Returns the threads that are worth showing, the most important first. They are those on both sides of each change
/// from one kind of thread to another, and the first and the last.
std::vector<Count> key_threads(const Trace& trace, const Counts& counts);

/// Returns the elements on both sides of each change from one kind of element to another, the array's ends, and the
/// ends of any overrun.
std::vector<Count> key_elements(const Array& array, const ArrayCounts& counts);

}  // namespace gridscope
