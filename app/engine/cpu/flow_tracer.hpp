#pragma once

#include <stop_token>

#include "app/trace/flow_trace.hpp"

namespace gridscope {

/// Runs the thread's block on the CPU engine from the arrays' initial contents, as if it were the launch's first, and
/// follows each value from its load to its store.
FlowTrace trace_flow(const Program& program, const Launch& launch, Count thread, const std::stop_token& stop = {});

}  // namespace gridscope
