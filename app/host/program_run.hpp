#pragma once

// What a whole program did.

#include <vector>

#include "app/figure/pages/timeline.hpp"
#include "app/host/site.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope {

/// Launches of one kernel from one line, with the same sizes and the same findings.
struct LaunchGroup {
  Site site;
  /// Where the kernel is defined: the findings' lines are in this file.
  std::filesystem::path file;
  /// The first of them. Its trace has no marks or detail left.
  CheckedLaunch checked;
  /// The first one's place among all the program's launches, from 1.
  Count number = 0;
  Count times = 0;
  /// How many of them were searched for races and the like.
  Count times_race_checked = 0;
  /// Whether the others have other sizes: a line with many is not given a group for each.
  bool sizes_vary = false;
  /// False where the memory was too large to keep.
  bool has_contents = true;
};

/// A call of the runtime, and all others that the same lines made.
struct Step {
  using Kind = TimelineRow::Kind;
  Kind kind;
  /// "cudaMemcpy"
  std::string call;
  /// What it was done to: "d_A, 4 kB"
  std::string subject;
  Site site;
  /// Whether the host waits for all that the device has been given.
  bool blocks = false;
  /// A position in the run's launches.
  std::optional<std::size_t> launch;
  /// The error that it returned; empty for none.
  std::string error;
  Count times = 1;
};

struct HostFinding {
  Finding finding;
  Site site;
  Count times = 1;
};

enum class Ending : std::uint8_t { exited, crashed, stopped, not_built, abandoned };

struct ProgramRun {
  EngineUsed engine;
  std::vector<Step> steps;
  std::vector<LaunchGroup> launches;
  std::vector<HostFinding> findings;
  Ending ending = Ending::exited;
  /// The program's own.
  int status = 0;
  /// Says what went wrong; empty if it exited with 0.
  std::string trouble;

  Count launch_count() const;
  /// Of the launches and the host code together.
  Count findings_of(Severity severity) const;
  /// "3 launches, 1 error and 2 warnings."
  std::string summary() const;
};

/// `vecAdd<<<4, dim3(16, 16)>>>`
std::string launch_text(const Plan& plan);

}  // namespace gridscope
