#pragma once

#include "app/host/build/build.hpp"
#include "app/host/journal.hpp"

namespace gridscope {

struct ProgramRequest {
  Sources sources;
  std::vector<std::string> arguments;
  /// The program runs in this folder, or in the current one if this is empty.
  std::filesystem::path folder;
  Count max_steps = default_max_steps;
  bool with_accesses = false;

  /// Each callback may be null. Without `on_output` the program has this process's input and output.
  std::function<void()> on_built;
  std::function<void(std::string_view)> on_output;
  Journal::Watcher on_steps;
};

/// Returns the functions of CUDA's runtime that a program may call, except those that app/platform/runtime/ defines
/// itself.
std::vector<std::string_view> forwarded_calls();

/// Builds the program, and runs its host code natively, with the user's rights. A failure or a stop ends the run, and
/// the result says so.
ProgramRun run_program(const ProgramRequest& request, Runner& runner, const std::stop_token& stop);

}  // namespace gridscope
