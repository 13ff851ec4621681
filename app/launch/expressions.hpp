#pragma once

#include <string>
#include <vector>

#include "app/base/error.hpp"
#include "app/program/compiler.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// The values of sizes, each a number or a C++ expression over the scene's data and block, cut to whole numbers as
/// passing them to `dim3` would. Expressions are compiled and run as a kernel, so `ceil(n/256)` is wrong for the real
/// reason. Errors carry `blame`.
std::vector<Count> evaluate_sizes(const std::vector<std::string>& expressions, const Scene& scene, Compiler& compiler,
                                  Blame blame);

}  // namespace gridscope
