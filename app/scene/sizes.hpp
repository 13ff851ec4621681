#pragma once

// Sizes as people type them. What cannot be read throws an `Error` that says why.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/scene/scene.hpp"

namespace gridscope {

/// One whole number that is not negative: `1000`, `1'000`, `1<<20`, `1e6`. Empty if it is anything else.
std::optional<Count> as_count(std::string_view text);

/// Any real number, with nothing around it. Empty if it is anything else.
std::optional<double> as_real(std::string_view text);

/// One number, as in a field of the window, where `1,000` is a thousand.
Count parse_count(std::string_view text);

/// The one to three parts of `a,b`, `(a, b)`, `dim3(a,b)`, `16x16` or `16×16`.
std::vector<std::string> split_dimensions(std::string_view text);

Shape parse_shape(std::string_view text);
/// Like a shape, but a part may also be a C++ expression, or `auto` to round up.
GridChoice parse_grid(std::string_view text);
/// The parts that `parse_grid` would read as this grid.
std::vector<std::string> grid_parts(const GridChoice& grid);

}  // namespace gridscope
