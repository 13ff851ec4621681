#pragma once

#include <driver_types.h>

#include "app/compile/program_cache.hpp"
#include "app/host/device/binding.hpp"
#include "app/host/device/coverage.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

/// A configuration is what stands between `<<<` and `>>>`.
struct Configuration {
  Dim3 grid;
  Dim3 block;
  Count shared_bytes = 0;

  bool operator==(const Configuration&) const = default;
};

struct LaunchResult {
  /// This is a position in the run's groups.
  std::size_t group = 0;
  std::string text;
  bool refused = false;
  /// A GPU would report this error once the host waits for it.
  cudaError_t fault = cudaSuccess;
  std::string printed;
};

/// Runs a program's launches, and gathers similar ones into groups.
class Launcher {
 public:
  struct Settings {
    Count max_steps = default_max_steps;
    /// With this, the memory requests of each group's first launch are counted.
    bool with_accesses = false;
  };

  Launcher(Runner& runner, Settings settings, std::vector<LaunchGroup>& groups, std::stop_token stop)
      : runner_(runner), settings_(settings), groups_(groups), stop_(std::move(stop)) {}

  LaunchResult launch(const HostKernel& kernel, const Configuration& configuration, const Binding& binding,
                      const Site& site);
  /// Judges what only all launches together show. A program that was cut short might have gone on to fill its gaps.
  void finish(Ending ending);

 private:
  /// A line holds the launches of one kernel from one line of source.
  struct Line {
    /// Each of the line's first few configurations has a variant, with its groups. All later ones share one more
    /// variant.
    struct Variant {
      Configuration configuration;
      std::vector<std::size_t> groups;
      Count runs = 0;
      Count threads = 0;
    };
    std::vector<Variant> shapes;
  };

  /// If a kernel gets exactly the same input as in its last launch, it is not run again.
  struct LastLaunch {
    const Line* line = nullptr;
    Configuration configuration;
    Capture capture;
    std::vector<Placement> placements;
    std::vector<Effect> effects;
    LaunchResult result;
    bool checked_for_races = false;
  };

  Plan plan_of(const HostKernel& kernel, const Configuration& configuration, Capture capture);
  /// Without the race check it is not known whether a race does harm, so an earlier launch's verdict on it stands.
  void drop_known_races(const Line::Variant& shape, Findings& findings) const;
  std::size_t group_for(Line::Variant& shape, LaunchGroup launch);
  void shrink_to_keep(LaunchGroup& group);

  Runner& runner_;
  Settings settings_;
  std::vector<LaunchGroup>& groups_;
  std::stop_token stop_;
  ProgramCache programs_;
  std::map<std::pair<const HostKernel*, Site>, Line> lines_;
  std::map<const HostKernel*, LastLaunch> last_;
  Coverage coverage_;
  Count launches_ = 0;
  Count kept_bytes_ = 0;
};

}  // namespace gridscope
