#pragma once

#include <string>
#include <vector>

#include "app/base/error.hpp"
#include "app/program/compiler.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// Returns the values of sizes, cut to whole numbers as `dim3` would cut them. Each size is a number, or a C++
/// expression over the scene's data and block. Expressions are compiled and run as a kernel, so `ceil(n/256)` is wrong
/// for the real reason. Errors carry `blame`. An expression knows `grid` as `gridDim`.
std::vector<Count> evaluate_sizes(const std::vector<std::string>& expressions, const Scene& scene, Compiler& compiler,
                                  Blame blame, const Dim3& grid = {});

}  // namespace gridscope
