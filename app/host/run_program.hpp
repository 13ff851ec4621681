#pragma once

#include <chrono>

#include "app/host/build/build.hpp"
#include "app/host/build/kept_build.hpp"
#include "app/host/journal.hpp"
#include "app/platform/process/confinement.hpp"

namespace gridscope {

/// Host code gets the user's own rights only on their word: `run`, Run program, or running a notebook's cell.
enum class Rights : std::uint8_t { confined, users };

struct ProgramRequest {
  Sources sources;
  std::vector<std::string> arguments;
  /// The program runs in this folder, or in the current one if this is empty. A confined one has its own.
  std::filesystem::path folder;
  Count max_steps = default_max_steps;
  bool with_accesses = false;

  /// A confined program is built and run as docs/confinement.md says, or not at all. It needs `on_output`.
  bool confined = false;
  /// These limits hold for a confined run. The build does not count.
  std::chrono::seconds time_limit{20};
  Allowance allowance;
  /// The program is not blamed for input, a file or arguments that it was not given. A confined one never is.
  bool excuses_lack = false;
  /// The program reads this text from stdin, if `on_output` is set.
  std::string input;

  /// Each callback may be null. Without `on_output` the program has this process's input and output.
  std::function<void()> on_built;
  std::function<void(std::string_view)> on_output;
  Journal::Watcher on_steps;
};

/// Returns the functions of CUDA's runtime that a program may call, except those that app/platform/runtime/ defines
/// itself.
std::vector<std::string_view> forwarded_calls();

/// Returns a sentence if this system cannot confine a program.
std::optional<std::string> why_not_confinable();

/// Builds the program, and runs its host code natively: confined, or else with the user's rights. A failure, a limit or
/// a stop ends the run, and the first line of the result's `trouble` says why.
ProgramRun run_program(const ProgramRequest& request, Runner& runner, const std::stop_token& stop);
/// Does the same, and builds the program only if it has changed since the kept build.
ProgramRun run_program(const ProgramRequest& request, KeptBuild& kept, Runner& runner, const std::stop_token& stop);

/// Runs a program that is built already, and takes no notice of the request's sources. The run is confined if the
/// request says so, or if the build was.
ProgramRun run_program(const ProgramRequest& request, Build& build, Runner& runner, const std::stop_token& stop);

}  // namespace gridscope
