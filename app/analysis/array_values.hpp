#pragma once

#include "app/data/dataset.hpp"
#include "app/trace/array_bytes.hpp"

namespace gridscope {

/// Returns a whole array as data. An element's several numbers stand side by side in its row. Throws if the array is
/// too large.
Dataset values_of(const Trace& trace, std::size_t array, Moment moment);

}  // namespace gridscope
