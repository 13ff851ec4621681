#pragma once

#include "app/launch/plan.hpp"

namespace gridscope {

/// Plans a scene as `plan_launch` does. But what the scene leaves open is settled by trials: gridscope takes the first
/// fair choice under which the kernel has no mistake, so that no guess becomes the user's error.
Plan plan_fairly(const Scene& asked, Compiler& compiler, const std::stop_token& stop = {});

}  // namespace gridscope
