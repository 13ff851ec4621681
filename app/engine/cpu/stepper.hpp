#pragma once

#include <stop_token>

#include "app/trace/step_trace.hpp"

namespace gridscope {

/// Runs one block on the CPU engine from the arrays' initial contents, as if it were the launch's first, and keeps
/// what each statement does.
StepTrace step_through_block(const Program& program, const Launch& launch, const StepRequest& request,
                             const std::stop_token& stop = {});

}  // namespace gridscope
