#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/analysis/report.hpp"
#include "app/engine/cpu/cpu_engine.hpp"
#include "app/engine/gpu/gpu_engine.hpp"
#include "app/launch/plan.hpp"

namespace gridscope {

struct EngineUsed {
  bool gpu = false;
  /// The GPU's name, or a sentence that says why it was not the GPU.
  std::string note;
};

/// A launch that ran.
struct LaunchRun {
  Trace trace;
  Report report;
  EngineUsed engine;
  /// How long the whole launch took with its recorder.
  std::chrono::duration<double> time{};
};

/// What is reported of a launch. There is no run if CUDA would refuse it.
struct CheckedLaunch {
  Plan plan;
  std::optional<LaunchRun> run;
  EngineUsed engine;
  Findings findings;
};

/// After a run on the GPU, the checks that need the CPU engine get this long.
inline constexpr std::chrono::seconds race_check_budget{5};

/// Runs and analyses launches, on the caller's thread.
class Runner {
 public:
  /// With `EngineChoice::gpu` and no GPU to use, throws.
  /// `progress` may be null.
  explicit Runner(EngineChoice choice, Progress* progress = nullptr);

  /// The engine that a run starts on.
  EngineUsed engine() const { return {gpu_.has_value(), gpu_ ? gpu_->device_name() : why_no_gpu_}; }

  /// The trace has detail for all of a small launch, and for the landmarks of a large one.
  LaunchRun run(const Plan& plan, const std::stop_token& stop = {}, bool with_accesses = false);

  /// For one of a program's many launches: it has detail for one block, and for more only to explain a finding.
  LaunchRun run_briefly(const Plan& plan, const std::stop_token& stop, bool with_accesses, bool with_race_check);

  /// `run` in two steps, so that a picture need not wait for the checks that need a run of their own.
  LaunchRun run_without_race_check(const Plan& plan, const std::stop_token& stop = {}, bool with_accesses = false);
  void add_race_check(LaunchRun& run, const std::stop_token& stop = {},
                      std::chrono::milliseconds budget = race_check_budget);
  /// Runs the whole launch again to count its requests, unless the first run has.
  void add_accesses(LaunchRun& run, const std::stop_token& stop = {});
  /// Null without a GPU.
  const GpuEngine* gpu() const { return gpu_ ? &*gpu_ : nullptr; }

  /// Null unless that is what ran the launch.
  GpuEngine* gpu_of(const LaunchRun& run) { return run.engine.gpu && gpu_ ? &*gpu_ : nullptr; }

  /// Adds detail for these blocks, and drops older detail but for the landmarks'. The blocks run again alone, unless
  /// they read what others wrote: then the whole launch does, and all of `run` comes from that.
  void add_detail(LaunchRun& run, const std::vector<Count>& blocks, const std::stop_token& stop = {});

 private:
  /// Sets the summary, the report and the first detail.
  void run_whole(LaunchRun& run, std::vector<Count> blocks, const std::stop_token& stop, bool with_accesses = false);
  void find_order(LaunchRun& run, std::optional<std::chrono::milliseconds> budget, const std::stop_token& stop);
  void add_key_blocks(LaunchRun& run, const std::stop_token& stop);
  Record record(LaunchRun& run, RunRequest request);

  EngineChoice choice_;
  Progress* progress_;
  CpuEngine cpu_;
  std::optional<GpuEngine> gpu_;
  std::string why_no_gpu_;
};

}  // namespace gridscope
