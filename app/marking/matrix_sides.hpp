#pragma once

#include <functional>

#include "app/program/program.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// A size that is neither the data's width nor its height, such as the inner one of a product, follows this expression.
inline constexpr std::string_view third_size = "nx/2+ny+2";

/// Where each matrix comes with its own rows and columns, as `A` does with `numARows` and `numAColumns`, this finds the
/// sizes that they stand for. `uses_all` says whether a scene runs cleanly and touches every element. Returns nothing
/// for any other kernel.
std::optional<Scene> with_matrix_sides(const Scene& scene, const Program& program,
                                       const std::function<bool(const Scene&)>& uses_all);

}  // namespace gridscope
