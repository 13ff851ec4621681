#pragma once

#include <driver_types.h>

#include "app/compile/program_cache.hpp"
#include "app/host/device/binding.hpp"
#include "app/host/device/coverage.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

/// What stands between `<<<` and `>>>`.
struct Configuration {
  Dim3 grid;
  Dim3 block;
  Count shared_bytes = 0;

  bool operator==(const Configuration&) const = default;
};

struct Launched {
  /// A position in the groups.
  std::size_t group = 0;
  std::string text;
  bool refused = false;
  /// What a GPU would report once the host waits for it.
  cudaError_t fault = cudaSuccess;
  std::string printed;
};

/// Runs a program's launches, and gathers like ones into groups.
class Launcher {
 public:
  struct Settings {
    Count max_steps = default_max_steps;
    /// Whether to count the memory requests of the first launch of each group.
    bool with_accesses = false;
  };

  Launcher(Runner& runner, Settings settings, std::vector<LaunchGroup>& groups, std::stop_token stop)
      : runner_(runner), settings_(settings), groups_(groups), stop_(std::move(stop)) {}

  Launched launch(const HostKernel& kernel, const Configuration& configuration, const Binding& binding,
                  const Site& site);
  /// Judges what only all launches together show. A program that was cut short might have gone on to fill its gaps.
  void finish(bool ran_to_its_end);

 private:
  /// The launches of one kernel from one line.
  struct Line {
    /// Its first few configurations, each with its groups. All others share the entry after those.
    struct Shaped {
      Configuration configuration;
      std::vector<std::size_t> groups;
      Count runs = 0;
      Count threads = 0;
    };
    std::vector<Shaped> shapes;
  };

  /// A kernel's last launch. One that is given the very same is not run again.
  struct Remembered {
    const Line* line = nullptr;
    Configuration configuration;
    Capture capture;
    std::vector<Placement> placements;
    std::vector<Effect> effects;
    Launched result;
    bool ordered = false;
  };

  Plan plan_of(const HostKernel& kernel, const Configuration& configuration, Capture capture);
  std::size_t group_for(Line::Shaped& shape, LaunchGroup launch);
  void keep_lightly(LaunchGroup& group);

  Runner& runner_;
  Settings settings_;
  std::vector<LaunchGroup>& groups_;
  std::stop_token stop_;
  ProgramCache programs_;
  std::map<std::pair<const HostKernel*, Site>, Line> lines_;
  std::map<const HostKernel*, Remembered> last_;
  Coverage coverage_;
  Count launches_ = 0;
  Count kept_bytes_ = 0;
};

}  // namespace gridscope
