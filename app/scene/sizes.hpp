#pragma once

// These functions read sizes as people type them. What cannot be read throws an `Error` that says why.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/scene/scene.hpp"

namespace gridscope {

/// Reads one whole number that is not negative: `1000`, `1'000`, `1<<20`, `1e6`. Returns nothing for anything else.
std::optional<Count> as_count(std::string_view text);

/// Reads a real number with nothing around it. Returns nothing for anything else.
std::optional<double> as_real(std::string_view text);

/// Reads one number, as in a field of the window, where `1,000` is a thousand.
Count parse_count(std::string_view text);

/// Returns the one to three parts of `a,b`, `(a, b)`, `dim3(a,b)`, `16x16` or `16×16`.
std::vector<std::string> split_dimensions(std::string_view text);

Shape parse_shape(std::string_view text);
/// A grid is typed like a shape, but a part may also be a C++ expression, or `auto` to round up.
GridChoice parse_grid(std::string_view text);
/// Returns the parts that `parse_grid` would read as this grid.
std::vector<std::string> grid_parts(const GridChoice& grid);

}  // namespace gridscope
