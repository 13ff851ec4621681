#pragma once

#include <stop_token>

#include "app/compile/program_cache.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope {

/// Runs the findings' remedies, and makes a fix of the first for each that ends it and brings no new finding. Returns
/// whether there is any. A launch that would be slow to run again and again gets none.
bool add_fixes(const Plan& plan, Report& report, Runner& runner, ProgramCache& programs,
               const std::stop_token& stop = {});

}  // namespace gridscope
