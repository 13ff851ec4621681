#pragma once

#include <stop_token>

#include "app/compile/program_cache.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope {

/// Runs the findings' remedies. The first remedy that ends a finding and brings no new one becomes its fix. Returns
/// whether there is any fix. A launch that would be slow to run again and again gets none.
bool add_fixes(const Plan& plan, Report& report, Runner& runner, Compiler& compiler, const std::stop_token& stop = {});

}  // namespace gridscope
