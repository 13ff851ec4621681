#pragma once

#include "app/launch/plan.hpp"

namespace gridscope {

/// Plans a scene that has an exercise: its kernel gets the arguments and the data of the reference.
Plan plan_attempt(const std::shared_ptr<const Program>& program, const Scene& attempt, Compiler& compiler,
                  const std::stop_token& stop);

/// Returns the kernels of the attempt's source that could be its answer, the likeliest first. Throws if there is none.
std::vector<std::string> kernels_for_exercise(const Scene& attempt, Compiler& compiler, const std::stop_token& stop);

}  // namespace gridscope
