#pragma once

#include <string_view>

#include "app/trace/launch.hpp"

namespace gridscope {

/// Floating-point arrays get seeded tenths from 0 to 9.9, which are short enough to print in a cell. Integer arrays get
/// a permutation of their positions, so that a gather or a scatter shows something. They stay below `limit`, unless it
/// is 0.
record::Fill usual_fill(const Array& array, Count limit = 0);

/// In `__constant__` memory a lone integer is a size or 1, as a scalar parameter would be.
record::Fill usual_constant_fill(const Array& array, const Shape& data);

/// Reads `zero`, `iota`, `offsets` or `random:LO:HI`.
record::Fill parse_fill(const Array& array, std::string_view text);

}  // namespace gridscope
