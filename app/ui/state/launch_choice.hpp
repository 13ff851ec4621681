#pragma once

// These functions decide which of a program's launches the window shows.

#include "app/host/program_run.hpp"

namespace gridscope::ui {

/// Returns the first of the most severe findings. Returns null if all are notes.
const Finding* worst_finding(const LaunchGroup& launch);
const HostFinding* worst_host_finding(const ProgramRun& run);
/// Says whether the host code has a finding that is more severe than those of all launches.
bool host_code_is_worst(const ProgramRun& run);

/// Returns the first launch with an error, or else the first with a warning. Without either, it is the launch that
/// reads and writes the most, and if possible not one that only warms up or fills an array. With a kernel's name, only
/// the launches of that kernel count.
std::optional<std::size_t> launch_to_show(const ProgramRun& run, std::string_view kernel = "");

/// Returns the launch of this kernel that is nearest to that place among all launches.
std::optional<std::size_t> launch_near(const ProgramRun& run, std::string_view kernel, Count number);

/// The user has changed a launch from `before` to `changed`, and the program now launches `after`. Returns `after`
/// with the user's sizes and arguments, except where the program has changed the same thing.
Scene with_users_changes(Scene after, const Scene& before, const Scene& changed);

}  // namespace gridscope::ui
