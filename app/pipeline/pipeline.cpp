#include "app/pipeline/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "app/figure/views.hpp"
#include "app/pipeline/fixes.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/pipeline/trials/other_sizes.hpp"
#include "app/source/statement_edits.hpp"

namespace gridscope {
namespace {

/// A launch that a newer scene has replaced may run this long.
constexpr std::chrono::milliseconds patience{100};
/// Up to these numbers of threads, the first picture waits for the race check, and for the view's analyses.
constexpr Count most_threads_checked_at_once = Count{1} << 16;
constexpr Count most_threads_analysed_at_once = Count{1} << 22;

/// If the search for a remedy fails or is stopped, the compiler's own error is still worth showing.
std::optional<SourceRemedy> remedy_if_any(const Scene& scene, const CompileError& error, Compiler& compiler,
                                          const std::stop_token& stop) {
  try {
    return remedy_for(scene.source, scene.kernel, error, compiler, stop);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

Problem problem_of(const std::exception& failure, const Scene& scene, Compiler& compiler, const std::stop_token& stop) {
  if (const auto* rejected = dynamic_cast<const CompileError*>(&failure)) {
    if (std::optional<SourceRemedy> remedy = remedy_if_any(scene, *rejected, compiler, stop))
      return {.title = "This source needs one change", .sentence = remedy->sentence, .remedy = std::move(remedy)};
    const auto first = std::ranges::find_if(rejected->diagnostics, &Diagnostic::error);
    if (first == rejected->diagnostics.end()) return {"This source cannot be run", failure.what()};
    return {
        .title = first->line > 0 ? fmt::format("Line {} does not compile", first->line) : "The source does not compile",
        .sentence = first->message,
        .diagnostics = rejected->diagnostics};
  }
  const auto* error = dynamic_cast<const Error*>(&failure);
  return {"This launch cannot be run", failure.what(), error != nullptr ? error->blame() : Blame::nothing};
}

void describe_source(const Scene& scene, Compiler& compiler, const std::stop_token& stop, PipelineState& state) {
  try {
    const std::shared_ptr<const Syntax> syntax =
        state.plan && scene.guarded ? state.plan->program->syntax : compiler.parse(scene.source, stop);
    state.has_main = syntax->outline.has_main;
    state.has_guard = without_check(*syntax, scene.guard).has_value();
  } catch (const Error&) {
    // The state's problem already says why the source cannot be read.
    return;
  }
}

}  // namespace

Pipeline::Pipeline(EngineSetup setup, std::function<void()> on_news)
    : setup_(std::move(setup)),
      on_news_(std::move(on_news)),
      thread_([this](const std::stop_token& quit) { work(quit); }) {}

Pipeline::~Pipeline() {
  const std::scoped_lock lock(mutex_);
  thread_.request_stop();
  if (running_) running_->stop.request_stop();
}

void Pipeline::show(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  // A picture of source that has been typed over is of no use, however soon it would come.
  if (running_ && (running_->stage != PipelineStage::first_picture || running_->inputs.scene.source != scene.source))
    running_->stop.request_stop();
  inputs_.scene = scene;
  due_.insert(PipelineStage::first_picture);
  wake_.notify_one();
}

void Pipeline::look(const View& view) {
  const std::scoped_lock lock(mutex_);
  inputs_.view = view;
  if (due_.contains(PipelineStage::first_picture)) return;
  const bool lacks_analysis = state_.figure_data && missing_analysis(*state_.figure_data, view);
  if (running_) {
    // An analysis for another view gives way, and so do the checks. They start again afterwards.
    const bool gives_way = running_->stage == PipelineStage::view_analysis
                               ? running_->inputs.view.kind != view.kind
                               : running_->stage > PipelineStage::view_analysis && lacks_analysis;
    if (gives_way && running_->stop.request_stop()) due_.insert(running_->stage);
  }
  if (!lacks_analysis) return;
  due_.insert(PipelineStage::view_analysis);
  wake_.notify_one();
}

void Pipeline::want_detail(const FigureData& figure_data, std::vector<Count> blocks) {
  // The blocks may have been chosen for an earlier picture.
  std::erase_if(blocks, [&](Count block) { return block >= figure_data.launch().blocks(); });
  if (!figure_data.trace.has_detail(blocks)) ask_for_detail(figure_data, std::move(blocks));
}

void Pipeline::want_all_detail(const FigureData& figure_data, Count block) {
  if (!figure_data.trace.has_all_detail(block)) ask_for_detail(figure_data, {block});
}

void Pipeline::ask_for_detail(const FigureData& figure_data, std::vector<Count> blocks) {
  const std::scoped_lock lock(mutex_);
  const bool is_newest =
      !running_ && !due_.contains(PipelineStage::first_picture) && state_.figure_data.get() == &figure_data;
  // The window asks in every frame, also for detail that has just failed to come.
  if (!is_newest || blocks == last_detail_) return;
  inputs_.blocks = std::move(blocks);
  due_.insert(PipelineStage::detail);
  wake_.notify_one();
}

void Pipeline::stop() {
  const std::scoped_lock lock(mutex_);
  if (!running_) return;
  running_->stopped_by_user = true;
  running_->stop.request_stop();
  due_.erase(due_.lower_bound(PipelineStage::race_check), due_.end());
}

PipelineState Pipeline::poll() {
  const std::scoped_lock lock(mutex_);
  if (running_ && due_.contains(PipelineStage::first_picture) &&
      std::chrono::steady_clock::now() - running_->started > patience)
    running_->stop.request_stop();
  state_.settled = state_.scene && !running_ && due_.empty();
  state_.formula_grids = look_ahead_.formula_grids();
  state_.advance = progress_.advance();
  return state_;
}

View Pipeline::current_view() {
  const std::scoped_lock lock(mutex_);
  return inputs_.view;
}

bool Pipeline::stopped_by_user() {
  const std::scoped_lock lock(mutex_);
  return running_ && running_->stopped_by_user && !due_.contains(PipelineStage::first_picture);
}

void Pipeline::publish(const std::function<void(PipelineState&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    const Count revision = state_.revision;
    change(state_);
    state_.revision = revision + 1;
  }
  on_news_();
}

void Pipeline::publish_launch() {
  auto figure_data = std::make_shared<const FigureData>(launch_.figure_data());
  // With a swap, the old data is freed after the lock is released.
  publish([&](PipelineState& state) { std::swap(state.figure_data, figure_data); });
}

void Pipeline::work(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, quit, [&] { return !due_.empty(); }) && !quit.stop_requested()) {
    const Task task = running_.emplace(Task{due_.extract(due_.begin()).value(), inputs_});
    if (task.stage == PipelineStage::first_picture) due_.clear();
    last_detail_ = task.stage == PipelineStage::detail ? task.inputs.blocks : std::vector<Count>();
    lock.unlock();
    Stages next = perform(task);
    lock.lock();
    if (running_ && !running_->stopped_by_user) due_.merge(next);
    running_.reset();
    if (!due_.empty()) continue;
    lock.unlock();
    // That the pipeline has settled is news too.
    on_news_();
    lock.lock();
  }
}

Pipeline::Stages Pipeline::perform(const Task& task) {
  const std::stop_token stop = task.stop.get_token();
  try {
    if (task.stage != PipelineStage::first_picture && !launch_.planes) return {};
    switch (task.stage) {
      case PipelineStage::first_picture: return make_first_picture(task.inputs.scene, stop);
      case PipelineStage::detail: return add_detail(task.inputs.blocks, stop);
      case PipelineStage::view_analysis: return add_view_analysis(task.inputs.view, stop);
      case PipelineStage::race_check: return add_race_check(stop);
      case PipelineStage::fixes: return try_fixes(stop);
    }
  } catch (const Cancelled&) {
    return {};
  } catch (const std::exception& failure) {
    const char* title =
        task.stage == PipelineStage::detail ? "These threads cannot be shown" : "This launch cannot be checked";
    publish([&](PipelineState& state) { state.problem = {title, failure.what()}; });
  }
  return {};
}

Pipeline::Stages Pipeline::make_first_picture(const Scene& scene, const std::stop_token& stop) {
  PipelineState fresh{.scene = scene};
  std::vector<std::string> kernels;
  try {
    const Plan& plan = fresh.plan.emplace(plan_fairly(as_edited(scene, programs_, stop, &kernels), programs_, stop));
    if (plan.refusal) {
      fresh.problem = {"CUDA would refuse this launch", plan.refusal->sentence(), plan.refusal->blame,
                       plan.refusal->nearest};
    } else {
      if (!launch_.planes || plan.scene != launch_.plan.scene) run_plan(plan, stop);
      launch_.analyses.failed.reset();
      // With its analyses in the first picture, a view does not flicker during a drag. A table fills in later.
      while (plan.launch->threads() <= most_threads_analysed_at_once && !stop.stop_requested()) {
        const std::optional<AnalysisRequest> request = missing_analysis(launch_.figure_data(), current_view());
        if (!request || (request->kind == AnalysisRequest::Kind::shapes && launch_.analyses.shapes)) break;
        analyse(*request, stop);
      }
      fresh.figure_data = std::make_shared<const FigureData>(launch_.figure_data());
    }
  } catch (const Cancelled&) {
    if (!stopped_by_user()) return {};
    fresh.problem = {
        .title = "This launch was stopped", .sentence = "Run it again, or choose another.", .stopped = true};
  } catch (const std::exception& failure) {
    fresh.problem = problem_of(failure, scene, programs_, stop);
    fresh.problem->kernels = std::move(kernels);
  }
  describe_source(scene, programs_, stopped_by_user() ? std::stop_token() : stop, fresh);
  const bool has_run = fresh.figure_data != nullptr;
  fresh.engine = launch_.run.engine;
  publish([&](PipelineState& state) {
    if (!has_run) fresh.figure_data = state.figure_data;
    std::swap(state, fresh);
  });
  look_ahead_.look_from(has_run ? launch_.plan.scene : scene);
  return has_run ? Stages{PipelineStage::view_analysis, PipelineStage::race_check}
                 : Stages{PipelineStage::view_analysis};
}

void Pipeline::run_plan(const Plan& plan, const std::stop_token& stop) {
  if (!runner_) {
    runner_ = std::make_unique<Runner>(setup_, &progress_);
    analyser_ = std::make_unique<ViewAnalyser>(*runner_, programs_);
  }
  {
    const std::scoped_lock lock(mutex_);
    state_.coming_grid = plan.launch->grid.size;
  }
  const auto start = std::chrono::steady_clock::now();
  AnalysedLaunch launch{plan, runner_->run(plan, {.stop = stop,
                                                  .count_accesses = view_type(current_view().kind).counts_requests,
                                                  .check_races = false})};
  // Where it costs little, the first picture has all its findings, so that its headline does not change afterwards.
  if (plan.launch->threads() <= most_threads_checked_at_once && std::chrono::steady_clock::now() - start < patience / 4)
    runner_->add_race_check(launch.run, stop);
  launch.update_planes(stop);
  launch_ = std::move(launch);
}

Pipeline::Stages Pipeline::add_detail(const std::vector<Count>& blocks, const std::stop_token& stop) {
  LaunchRun run = launch_.run;
  runner_->add_detail(run, blocks, stop);
  // A second run has the same findings, and their fixes have been tried.
  run.report.findings = launch_.run.report.findings;
  replace_run(std::move(run), stop);
  return {PipelineStage::view_analysis};
}

Pipeline::Stages Pipeline::add_view_analysis(const View& view, const std::stop_token& stop) {
  const std::optional<AnalysisRequest> request = missing_analysis(launch_.figure_data(), view);
  if (!request) return {};
  analyse(*request, stop);
  publish_launch();
  return {PipelineStage::view_analysis};
}

void Pipeline::analyse(const AnalysisRequest& request, const std::stop_token& stop) {
  try {
    return analyser_->meet(request, launch_.plan.scene, launch_.run, launch_.analyses, stop);
  } catch (const Cancelled&) {
    if (!stopped_by_user()) return;
    launch_.analyses.failure = "This was stopped. Change the launch to try again.";
  } catch (const std::exception& failure) {
    launch_.analyses.failure = failure.what();
  }
  launch_.analyses.failed = request;
}

Pipeline::Stages Pipeline::add_race_check(const std::stop_token& stop) {
  if (launch_.run.report.race_check) return {PipelineStage::fixes};
  LaunchRun run = launch_.run;
  runner_->add_race_check(run, stop);
  replace_run(std::move(run), stop);
  return {PipelineStage::view_analysis, PipelineStage::fixes};
}

Pipeline::Stages Pipeline::try_fixes(const std::stop_token& stop) {
  LaunchRun run = launch_.run;
  if (add_other_sizes(launch_.plan, run, programs_, stop) ||
      add_fixes(launch_.plan, run.report, *runner_, programs_, stop))
    replace_run(std::move(run), stop);
  return {};
}

void Pipeline::replace_run(LaunchRun run, const std::stop_token& stop) {
  const auto shows_unset = [](const LaunchRun& each) {
    return has(each.report.findings, FindingKind::uninitialized_read);
  };
  if (run.trace.summary != launch_.run.trace.summary || shows_unset(run) != shows_unset(launch_.run))
    launch_.planes = std::make_shared<const Planes>(make_planes(run.trace, run.report, stop));
  launch_.run = std::move(run);
  publish_launch();
}

}  // namespace gridscope
