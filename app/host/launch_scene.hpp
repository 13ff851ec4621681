#pragma once

// A launch of a whole program as a scene, which needs neither the program nor its files.

#include "app/compile/program_cache.hpp"
#include "app/host/build/build.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

/// With the kernel's own file as its source, or if that is not enough, with the program's headers written into it.
/// Throws if the kernel does not compile without the host code.
Scene scene_of(const LaunchGroup& group, const Sources& sources, ProgramCache& programs,
               const std::stop_token& stop = {});

/// Tries the remedies of the first few launches that have any.
void add_fixes(ProgramRun& run, const Sources& sources, Runner& runner, const std::stop_token& stop = {});

}  // namespace gridscope
