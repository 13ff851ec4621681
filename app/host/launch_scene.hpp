#pragma once

// A launch of a whole program can become a scene, which needs neither the program nor its files.

#include "app/compile/program_cache.hpp"
#include "app/host/build/build.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

/// The scene's source is the kernel's own file. If that is not enough, the program's headers are written into it.
/// Throws if the kernel does not compile without the host code.
Scene scene_of(const LaunchGroup& group, const Sources& sources, ProgramCache& programs,
               const std::stop_token& stop = {});

/// Tries other sizes for the first launch that is right of each of the first few kernels.
void add_other_sizes(ProgramRun& run, const std::stop_token& stop = {});

/// Tries the remedies of the first few launches that have any.
void add_fixes(ProgramRun& run, const Sources& sources, Runner& runner, const std::stop_token& stop = {});

}  // namespace gridscope
