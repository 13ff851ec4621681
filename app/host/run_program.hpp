#pragma once

#include "app/host/build/build.hpp"
#include "app/host/journal.hpp"

namespace gridscope {

struct ProgramRequest {
  Sources sources;
  std::vector<std::string> arguments;
  /// Where it runs; empty for here.
  std::filesystem::path folder;
  Count max_steps = default_max_steps;
  bool with_accesses = false;

  /// Each may be null. Without `on_output` the program has this process's input and output.
  std::function<void()> on_built;
  std::function<void(std::string_view)> on_output;
  Journal::Watcher on_steps;
};

/// The functions of CUDA's runtime that a program may call, but for those that app/platform/runtime/ defines itself.
std::vector<std::string_view> forwarded_calls();

/// Builds the program, and runs its host code natively, with the user's rights. Whatever goes wrong, and `stop`, ends
/// the run and is told in it.
ProgramRun run_program(const ProgramRequest& request, Runner& runner, const std::stop_token& stop);

}  // namespace gridscope
