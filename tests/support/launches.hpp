#pragma once

#include <random>
#include <string>
#include <vector>

#include "app/pipeline/runner.hpp"
#include "app/scene/document.hpp"

namespace gridscope::testing {

/// The scene that these command-line options describe.
Document document_of(const std::vector<std::string>& options);
Scene scene_of(const std::vector<std::string>& options);
/// A one-dimensional launch of any kernel.
Scene scene_of_source(std::string source, Count n, Count block, Count grid);

/// These two share one cache of programs, and use the CPU engine.
Plan plan_of(const Scene& scene);
LaunchRun run_of(const Scene& scene);

/// A legal launch of a built-in kernel: any numbers of axes, with or without the check, and a grid that may be too
/// small or too large.
Scene random_scene(std::mt19937& random);
/// The options that give this launch of a built-in kernel.
std::vector<std::string> options_of(const Scene& scene);
std::string describe(const Scene& scene);

/// The array's values after the launch.
std::vector<double> values_of(const Trace& trace, std::string_view array);

}  // namespace gridscope::testing
