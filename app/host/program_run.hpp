#pragma once

// These types say what a whole program did.

#include <vector>

#include "app/figure/pages/timeline.hpp"
#include "app/host/site.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope {

/// A group has the launches of one kernel from one line, with the same sizes and the same findings.
struct LaunchGroup {
  Site site;
  /// The kernel is defined in this file, so the findings' lines are in it too.
  std::filesystem::path file;
  /// This is the group's first launch. Its trace has no marks or detail left.
  CheckedLaunch checked;
  /// This is the first launch's place among all the program's launches, counted from 1.
  Count number = 0;
  Count times = 0;
  /// The race check came to its end on this many of the launches.
  Count times_race_checked = 0;
  /// The sizes vary if a line has too many different sizes to get a group for each.
  bool sizes_vary = false;
  /// The contents are dropped if they are too large to keep.
  bool has_contents = true;
};

/// A step is a call of the runtime, with all its repeats from the same lines.
struct Step {
  using Kind = TimelineRow::Kind;
  Kind kind;
  /// The call is a name such as "cudaMemcpy".
  std::string call;
  /// The subject is what the call worked on, such as "d_A, 4 kB".
  std::string subject;
  Site site;
  /// A call blocks if the host waits in it for the device.
  bool blocks = false;
  TimelineStreams streams;
  /// This is a position in the run's launches.
  std::optional<std::size_t> launch;
  /// This is the error that the call returned. It is empty if there was none.
  std::string error;
  Count times = 1;
};

struct HostFinding {
  Finding finding;
  Site site;
  /// Nothing makes the site wait for the work from this line.
  Site unordered_with;
  Count times = 1;
};

enum class Ending : std::uint8_t { exited, crashed, stopped, not_built, abandoned };

struct ProgramRun {
  EngineUsed engine;
  std::vector<Step> steps;
  std::vector<LaunchGroup> launches;
  std::vector<HostFinding> findings;
  Ending ending = Ending::exited;
  /// This is the program's own exit status.
  int status = 0;
  /// This says what went wrong. It is empty if the program exited with 0.
  std::string trouble;
  /// The run was given up, as the program lacked input or a file.
  bool wants_input = false;

  Count launch_count() const;
  /// Returns how many launches the race check could not finish.
  Count unchecked_launches() const;
  /// Counts the findings of the launches and of the host code together.
  Count findings_of(Severity severity) const;
  /// Returns a sentence such as "3 launches, 1 error and 2 warnings."
  std::string summary() const;
};

/// A template goes by its name with or without arguments, and an overload with or without its parameters.
bool launches_kernel(const LaunchGroup& launch, std::string_view kernel);

/// Returns text such as `vecAdd<<<4, dim3(16, 16)>>>`.
std::string launch_text(const Plan& plan);

}  // namespace gridscope
