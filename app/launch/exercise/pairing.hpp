// An attempt may give its parameters other names than the reference does.
#pragma once

#include "app/scene/exercise.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

/// For each of the attempt's parameters, this returns the position of the reference's that it stands for. Throws if
/// the two lists do not fit each other.
std::vector<std::size_t> paired_parameters(const Program& attempt, const Program& reference, LaunchedBy launched_by);

/// Pairs the `__constant__` arrays that host code would fill. The key is a position in the attempt's arrays, and the
/// value one in the reference's.
std::map<std::size_t, std::size_t> paired_constants(const Launch& attempt, const Launch& reference);

}  // namespace gridscope
