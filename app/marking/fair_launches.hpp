#pragma once

#include "app/launch/plan.hpp"

namespace gridscope {

/// Returns the attempt with each launch that it may have been written for, the likeliest first. There are several only
/// where the exercise sets none, and the source has none that follows the data.
std::vector<Scene> fair_launches(const Scene& attempt, Compiler& compiler, const std::stop_token& stop);

}  // namespace gridscope
