#pragma once

#include <string_view>

#include "app/trace/launch.hpp"

namespace gridscope {

/// Seeded tenths from 0 to 9.9 for floating-point numbers, which are short enough to print in a cell; a permutation of
/// the positions for integers, so that a gather or a scatter shows something.
record::Fill usual_fill(const Array& array);

/// The same for `__constant__` memory, where a lone integer is a size or 1, as a scalar parameter would be.
record::Fill usual_constant_fill(const Array& array, const Shape& data);

/// `zero`, `iota` or `random:LO:HI`.
record::Fill parse_fill(const Array& array, std::string_view text);

}  // namespace gridscope
