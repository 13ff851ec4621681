#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/analysis/judgement.hpp"
#include "app/engine/cpu/cpu_engine.hpp"
#include "app/engine/gpu/gpu_engine.hpp"
#include "app/launch/plan.hpp"

namespace gridscope {

/// Says which engine to use, and with what. Runners that are given copies of one setup share its memory budget.
struct EngineSetup {
  EngineSetup(EngineChoice chosen, SharedBudget shared = {}) : choice(chosen), budget(std::move(shared)) {}

  EngineChoice choice;
  SharedBudget budget;
  /// Tests put a simulated device here.
  std::function<std::unique_ptr<gpu::Device>()> open_gpu = gpu::open_cuda_device;
};

struct EngineUsed {
  bool gpu = false;
  /// The note is the GPU's name, or a sentence that says why the GPU was not used.
  std::string note;
};

/// A run holds the record and the report of a launch that ran.
struct LaunchRun {
  Trace trace;
  Report report;
  EngineUsed engine;
  /// The whole launch took this long, with its recorder.
  std::chrono::duration<double> time{};
};

/// This is what is reported of a launch. There is no run if CUDA would refuse it.
struct CheckedLaunch {
  Plan plan;
  std::optional<LaunchRun> run;
  EngineUsed engine;
  Findings findings;

  Judgement judgement() const { return {findings, plan.program->source}; }
};

struct RunOptions {
  std::stop_token stop;
  /// The report's `accesses` are counted only on request, as that slows the run down.
  bool count_accesses = false;
  /// The race check takes time of its own. `Runner::add_race_check` can do it later.
  bool check_races = true;
};

/// Runs and analyses launches, on the caller's thread. With `EngineChoice::automatic`, a launch that fails on the GPU
/// runs on the CPU, and so does one that the race check would run there anyway. So does any whose blocks may wait for
/// each other, as the GPU engine runs a grid in slices, and any very long kernel.
class Runner {
 public:
  /// Throws if the choice is `EngineChoice::gpu` and there is no GPU to use. With `automatic`, the GPU opens on another
  /// thread, as that takes about as long as building a program. `progress` may be null.
  explicit Runner(const EngineSetup& setup, Progress* progress = nullptr);

  /// Returns the engine that a run starts on.
  EngineUsed engine() const { return {gpu() != nullptr, opened_.get().note}; }
  bool is_tuned() const { return cpu_.is_tuned(); }
  /// The progress may be null.
  Progress* progress() const { return progress_; }
  /// Returns null if there is no GPU.
  GpuEngine* gpu() const { return opened_.get().engine.get(); }
  /// Returns null unless the GPU ran this launch.
  GpuEngine* gpu_of(const LaunchRun& run) const { return run.engine.gpu ? gpu() : nullptr; }

  /// The trace has detail for all of a small launch, and for the key threads of a large one.
  LaunchRun run(const Plan& plan, const RunOptions& options = {});
  /// Runs one of a program's many launches. The trace has detail for one block, and for more only to explain a finding.
  /// After a stop during the race check, the run is returned with that check unfinished.
  LaunchRun run_briefly(const Plan& plan, const RunOptions& options);
  /// Runs a launch whose findings are known. The records have the contents, and need not have marks.
  std::vector<ArrayRecord> run_for_contents(const Plan& plan, const std::stop_token& stop);

  void add_race_check(LaunchRun& run, const std::stop_token& stop = {},
                      std::optional<std::chrono::milliseconds> time_limit = std::nullopt);
  /// Runs the whole launch again to count its requests, unless the first run has counted them.
  void add_accesses(LaunchRun& run, const std::stop_token& stop = {});
  /// Adds detail for these blocks, and drops older detail except that of the key threads. The blocks run again alone,
  /// unless they read what others wrote. Then the whole launch runs again, and all of `run` comes from that.
  void add_detail(LaunchRun& run, const std::vector<Count>& blocks, const std::stop_token& stop = {});

 private:
  struct OpenedGpu {
    std::unique_ptr<GpuEngine> engine;
    /// See `EngineUsed`.
    std::string note;
  };

  static OpenedGpu open_gpu(const EngineSetup& setup);
  EngineUsed engine_for(const Plan& plan, bool check_races) const;
  /// Sets the summary, the report and the first detail.
  void run_whole(LaunchRun& run, std::vector<Count> blocks, const RunOptions& options);
  void check_races(LaunchRun& run, std::optional<std::chrono::milliseconds> time_limit, const std::stop_token& stop);
  void add_key_blocks(LaunchRun& run, const std::stop_token& stop);
  Record record(LaunchRun& run, RunRequest request);

  EngineChoice choice_;
  Progress* progress_;
  CpuEngine cpu_;
  std::shared_future<OpenedGpu> opened_;
};

}  // namespace gridscope
