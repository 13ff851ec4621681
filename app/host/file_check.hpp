#pragma once

// The verdict on a file comes from its `main` where that runs, and otherwise from each kernel by itself.

#include "app/host/run_program.hpp"

namespace gridscope {

struct UncheckedKernel {
  std::string name;
  std::string reason;
};

struct FileCheck {
  EngineUsed engine;
  /// This is empty unless `main` was asked to run.
  std::optional<ProgramRun> run;
  /// This is the end of what the program printed, unless the request takes the output itself.
  std::string output;
  /// If the source has a `main` that made no launch, this says why in one line.
  std::string why_assumed;
  /// These kernels ran by themselves.
  std::vector<CheckedLaunch> alone;
  std::vector<UncheckedKernel> unchecked;

  Count findings_of(Severity severity) const;
};

/// With a `request`, the scene's `main` runs if it has one. Throws if nothing could be checked.
FileCheck check_file(const Scene& scene, std::optional<ProgramRequest> request, Runner& runner,
                     const std::stop_token& stop = {}, Rights rights = Rights::confined);

}  // namespace gridscope
