#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "app/compile/program_cache.hpp"
#include "app/figure/figure_data.hpp"
#include "app/pipeline/look_ahead.hpp"
#include "app/pipeline/view_analyser.hpp"

namespace gridscope {

/// Why a scene has no picture.
struct Problem {
  std::string title;
  std::string sentence;
  Blame blame = Blame::nothing;
  /// A block or grid that would do, as `blame` says.
  std::optional<Shape> nearest;
  /// The compiler's, if it is the compiler that objects.
  std::vector<Diagnostic> diagnostics;
  /// To choose from in its place, if the kernel that was chosen cannot be run.
  std::vector<std::string> kernels;
  /// Nothing is wrong, but that the user stopped it.
  bool stopped = false;
};

/// The newest results.
struct PipelineState {
  /// The scene that `plan` and `problem` are about. Empty until the first is done.
  std::optional<Scene> scene;
  std::optional<Plan> plan;
  std::optional<Problem> problem;
  /// Of that scene, or if it has a problem, of the last that had none.
  std::shared_ptr<const FigureData> figure_data;
  EngineUsed engine;
  /// The grid that each formula gives for that scene. They come a little after the picture.
  FormulaGrids formula_grids;
  /// Of a newer scene than that, while it runs.
  std::optional<Dim3> coming_grid;
  /// Of the task in hand, if that is a long one.
  std::optional<Advance> advance;
  /// Whether all that was asked for is done.
  bool settled = false;
  /// Goes up with each piece of news.
  Count revision = 0;
};

/// Turns scenes into pictures on a thread of its own. The newest request wins, and none is queued.
class Pipeline {
 public:
  /// `on_news` is called, from the pipeline's thread, whenever `poll` would give something new.
  Pipeline(EngineChoice engine, std::function<void()> on_news);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  void show(const Scene& scene);
  /// Says how the picture is looked at, now and for the scenes to come. What that needs is added to it.
  void look(const View& view);
  /// Asks for detail of these blocks of `figure_data`, if it is still the newest and lacks any.
  void want_detail(const FigureData& figure_data, std::vector<Count> blocks);

  /// The same for all that one block did, where sharing the room with others has cut that short.
  void want_all_detail(const FigureData& figure_data, Count block);

  /// Gives up the task in hand. A launch that is stopped has that as its problem; one whose later checks are, lacks
  /// those.
  void stop();

  /// Never waits. Also gives up on outdated work that is taking long; quick work may finish, so that a drag shows
  /// pictures on its way.
  PipelineState poll();

 private:
  void work(const std::stop_token& quit, EngineChoice engine);
  void run_scene(const Scene& scene, const std::stop_token& stop);
  void run_plan(const Plan& plan, const std::stop_token& stop);
  /// It gives way to what a view needs, and starts again after that.
  void follow_up(const std::stop_token& stop);
  void check_further(const Plan& plan, const std::stop_token& stop);
  /// Meets the view's needs one by one. `quietly` publishes nothing, and leaves a table to be filled in later.
  void analyse(const std::stop_token& stop, bool quietly);
  std::shared_ptr<const FigureData> figure_data() const;
  View view();
  void ask_for_detail(const FigureData& figure_data, std::vector<Count> blocks);
  void adopt(LaunchRun outcome, const std::stop_token& stop);
  void fetch_detail(const std::vector<Count>& blocks, const std::stop_token& stop);
  bool is_outdated();
  void publish(const std::function<void(PipelineState&)>& change);
  bool has_request() const { return next_scene_ || !next_blocks_.empty() || next_analysis_; }

  std::function<void()> on_news_;
  Progress progress_;
  ProgramCache programs_;
  LookAhead look_ahead_{programs_, on_news_};

  // Only the pipeline's thread uses these.
  std::optional<Runner> runner_;
  std::optional<ViewAnalyser> analyser_;
  std::string runner_failure_;
  std::optional<LaunchRun> outcome_;
  /// As it was run, with all its open choices made.
  Scene outcome_scene_;
  std::shared_ptr<const Planes> planes_;
  ViewAnalyses analyses_;
  /// The plan of the outcome, until its later checks are done.
  std::optional<Plan> to_follow_up_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<Scene> next_scene_;
  std::string last_source_;
  std::vector<Count> next_blocks_;
  std::vector<Count> last_blocks_;
  View view_;
  bool next_analysis_ = false;
  /// What is being worked on for a view, if anything.
  std::optional<ViewKind> analysed_view_;
  bool following_up_ = false;
  bool working_ = false;
  std::stop_source current_;
  std::chrono::steady_clock::time_point started_;
  PipelineState results_;
  Count revision_ = 0;

  std::jthread thread_;
};

}  // namespace gridscope
