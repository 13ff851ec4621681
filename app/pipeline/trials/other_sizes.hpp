#pragma once

#include "app/pipeline/runner.hpp"

namespace gridscope {

/// Tries a launch that has no mistake at the awkward sizes, and returns the note `other-sizes` if one fails. Only a
/// program's launch or an assumed one is tried: the size of any other is the user's word.
std::optional<Finding> find_other_sizes(const Plan& plan, const Report& report, Compiler& compiler,
                                        const std::stop_token& stop = {});

/// Adds that note to the run's report. Returns whether there is one.
bool add_other_sizes(const Plan& plan, LaunchRun& run, Compiler& compiler, const std::stop_token& stop = {});

}  // namespace gridscope
