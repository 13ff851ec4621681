#pragma once

#include <driver_types.h>

#include "app/compile/program_cache.hpp"
#include "app/host/device/binding.hpp"
#include "app/host/device/coverage.hpp"
#include "app/host/device/precedent.hpp"
#include "app/host/device/spoiled_results.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

/// A configuration is what stands between `<<<` and `>>>`, and what else the program has said about the launch.
struct Configuration {
  Dim3 grid;
  Dim3 block;
  Count shared_bytes = 0;
  /// See `Launch`.
  Count shared_limit = max_shared_bytes;
  bool is_cooperative = false;

  bool operator==(const Configuration&) const = default;
};

struct LaunchResult {
  /// This is a position in the run's groups. A library's own launch has one only if it has a mistake.
  std::optional<std::size_t> group;
  std::string text;
  bool refused = false;
  /// A GPU would report this error once the host waits for it.
  cudaError_t fault = cudaSuccess;
  std::string printed;
  std::vector<MemoryUse> uses;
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
  SpoiledResults& spoiled_results() { return spoiled_results_; }

 private:
  /// A line holds the launches of one kernel from one line of source.
  struct Line {
    /// Each of the line's first few configurations has a variant, with its groups. All later ones share one more
    /// variant.
    struct Variant {
      Configuration configuration;
      std::vector<std::size_t> groups;
      std::vector<Precedent> precedents;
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
    bool is_whole = false;
  };

  Plan plan_of(const HostKernel& kernel, const Configuration& configuration, Capture capture);
  /// Runs the launch, and fills in all of `last` but its input.
  void run(const HostKernel& kernel, const Binding& binding, Line::Variant& shape, const Site& site, LastLaunch& last);
  /// Runs the launch without the checks that the precedent has passed for it.
  void repeat(const Precedent& precedent, const Plan& plan, const Binding& binding, LastLaunch& last);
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
  SpoiledResults spoiled_results_;
  Count launches_ = 0;
  Count kept_bytes_ = 0;
};

}  // namespace gridscope
