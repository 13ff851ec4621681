#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "app/compile/program_cache.hpp"
#include "app/compile/remedies.hpp"
#include "app/pipeline/analysed_launch.hpp"
#include "app/pipeline/look_ahead.hpp"
#include "app/pipeline/view_analyser.hpp"

namespace gridscope {

/// A problem says why a scene has no picture.
struct Problem {
  std::string title;
  std::string sentence;
  Blame blame = Blame::nothing;
  /// This is the nearest legal block or grid, whichever `blame` names.
  std::optional<Shape> nearest;
  /// There are diagnostics only if the compiler refused the source.
  std::vector<Diagnostic> diagnostics;
  /// If the chosen kernel cannot be run, the user can choose one of these instead.
  std::vector<std::string> kernels;
  /// The user stopped the launch, and nothing else is wrong.
  bool stopped = false;
  /// A problem with a remedy has no diagnostics, as its sentence says all that is wrong.
  std::optional<SourceRemedy> remedy;
};

struct PipelineState {
  /// `plan` and `problem` are about this scene. It is empty until the first scene is done.
  std::optional<Scene> scene;
  std::optional<Plan> plan;
  std::optional<Problem> problem;
  /// These two are known even if the scene's source does not compile.
  bool has_main = false;
  bool has_guard = false;
  /// The data is that of `scene`. If `scene` has a problem, the data is that of the last scene that had none.
  std::shared_ptr<const FigureData> figure_data;
  EngineUsed engine;
  /// These are the grids that the formulas give for `scene`. They come a little after the picture.
  FormulaGrids formula_grids;
  /// This is the grid of a newer scene that is still running.
  std::optional<Dim3> coming_grid;
  /// This is the progress of the running task, if that is a long one.
  std::optional<Advance> advance;
  /// The pipeline is settled when all that was asked for is done.
  bool settled = false;
  /// The revision goes up with each new result.
  Count revision = 0;
};

/// Turns scenes into pictures on a thread of its own. That thread runs one stage at a time: the first of those that are
/// due. A newer request replaces an older one, so none is queued.
class Pipeline {
 public:
  /// `on_news` is called, from the pipeline's threads, whenever `poll` would return something new.
  Pipeline(EngineSetup setup, std::function<void()> on_news);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// The window gives this setup to its other engines, so that they all share one memory budget.
  const EngineSetup& engine_setup() const { return setup_; }

  /// Any thread may use the compiler.
  Compiler& compiler() { return programs_; }

  void show(const Scene& scene);
  /// Sets the view, for this scene and the next ones. The analyses that the view needs are added to the picture.
  void look(const View& view);
  /// Asks for the detail of these blocks, if `figure_data` is still the newest and lacks any of it.
  void want_detail(const FigureData& figure_data, std::vector<Count> blocks);
  /// Asks for all that one block did, if its detail was cut short to leave room for other blocks.
  void want_all_detail(const FigureData& figure_data, Count block);
  /// Stops the running stage and drops the checks that are still due. A stopped launch is reported as a problem.
  void stop();

  /// Returns the newest state, and never waits. It also stops a slow launch that a newer scene has replaced. A quick
  /// one may finish, so that a drag shows pictures on its way.
  PipelineState poll();

 private:
  /// The most urgent stage comes first.
  enum class PipelineStage : std::uint8_t { first_picture, detail, view_analysis, race_check, fixes };
  using Stages = std::set<PipelineStage>;

  /// The inputs are what the window has asked for.
  struct Inputs {
    Scene scene;
    View view;
    std::vector<Count> blocks;
  };
  /// A task is one run of one stage.
  struct Task {
    PipelineStage stage;
    Inputs inputs;
    std::stop_source stop;
    std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
    bool stopped_by_user = false;
  };

  void work(const std::stop_token& quit);
  Stages perform(const Task& task);

  // Each stage updates `launch_`, publishes it, and returns the stages that follow from it.
  /// Plans and runs the scene. The output is a new launch, or a problem.
  Stages make_first_picture(const Scene& scene, const std::stop_token& stop);
  /// Runs some blocks again. The output is their detail in the trace.
  Stages add_detail(const std::vector<Count>& blocks, const std::stop_token& stop);
  /// Makes the next analysis that the view lacks. The output is that analysis, or the reason that it failed.
  Stages add_view_analysis(const View& view, const std::stop_token& stop);
  /// Runs the launch again in the race check. The output is the report's remaining findings.
  Stages add_race_check(const std::stop_token& stop);
  /// Tries other sizes, or the findings' remedies. The output is a note, or a fix for each finding that has one.
  Stages try_fixes(const std::stop_token& stop);

  void run_plan(const Plan& plan, const std::stop_token& stop);
  void analyse(const AnalysisRequest& request, const std::stop_token& stop);
  void replace_run(LaunchRun run, const std::stop_token& stop);
  void publish_launch();
  void publish(const std::function<void(PipelineState&)>& change);
  void ask_for_detail(const FigureData& figure_data, std::vector<Count> blocks);
  View current_view();
  bool stopped_by_user();

  const EngineSetup setup_;
  std::function<void()> on_news_;
  Progress progress_;
  ProgramCache programs_;
  LookAhead look_ahead_{programs_, on_news_};

  // Only the pipeline's thread uses these members. They are set by the first launch, as opening a GPU is slow.
  std::unique_ptr<Runner> runner_;
  std::unique_ptr<ViewAnalyser> analyser_;
  /// This is the last launch that ran.
  AnalysedLaunch launch_;

  // The mutex guards these members.
  std::mutex mutex_;
  std::condition_variable_any wake_;
  Inputs inputs_;
  Stages due_;
  std::optional<Task> running_;
  /// These are the blocks of the last task, if that was for detail.
  std::vector<Count> last_detail_;
  PipelineState state_;

  std::jthread thread_;
};

}  // namespace gridscope
