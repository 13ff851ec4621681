#pragma once

#include <set>

#include "app/pipeline/runner.hpp"

namespace gridscope {

/// Runs small launches that the user did not ask for, with all checks, on the CPU engine.
class Trials {
 public:
  /// A thread of a trial is stopped after this many turns of loops, or sooner in a large launch.
  static constexpr Count usual_steps = Count{1} << 14;

  /// The scenes that have this plan's source and kernel use its program.
  Trials(const Plan& plan, Compiler& compiler, std::stop_token stop)
      : program_(plan.program),
        source_(plan.scene.source),
        guarded_(plan.scene.guarded),
        compiler_(compiler),
        stop_(std::move(stop)) {}

  /// Returns nothing for a scene that cannot be planned, or that is too large. `run` also gives up once the trials have
  /// done too much work.
  std::optional<Plan> plan(const Scene& scene);
  std::optional<CheckedLaunch> run(const Scene& scene, Count max_steps = usual_steps);

  const Program& program() const { return *program_; }
  Compiler& compiler() { return compiler_; }

 private:
  std::shared_ptr<const Program> program_;
  std::string source_;
  bool guarded_;
  Compiler& compiler_;
  std::stop_token stop_;
  /// This counts threads and evaluated conditions, not seconds, so that a verdict is the same on any machine.
  Count work_left_ = Count{1} << 25;
  Runner runner_{EngineChoice::cpu};
};

/// Returns the subjects of the findings that are at least this severe.
std::set<std::string> subjects_of(const Findings& findings, Severity mildest);

}  // namespace gridscope
