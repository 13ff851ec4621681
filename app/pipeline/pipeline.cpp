#include "app/pipeline/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "app/figure/views.hpp"
#include "app/pipeline/fixes.hpp"

namespace gridscope {
namespace {

constexpr std::chrono::milliseconds patience{100};
constexpr Count quick_threads = Count{1} << 16;
constexpr Count threads_studied_at_once = Count{1} << 22;

Problem problem_of(const std::exception& failure) {
  if (const auto* rejected = dynamic_cast<const CompileError*>(&failure)) {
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

}  // namespace

Pipeline::Pipeline(EngineChoice engine, std::function<void()> on_news)
    : on_news_(std::move(on_news)), thread_([this, engine](const std::stop_token& quit) { work(quit, engine); }) {}

Pipeline::~Pipeline() {
  const std::scoped_lock lock(mutex_);
  thread_.request_stop();
  current_.request_stop();
}

void Pipeline::show(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  // A picture of source that has been typed over is of no use, however soon it would come.
  if (scene.source != std::exchange(last_source_, scene.source)) current_.request_stop();
  next_scene_ = scene;
  next_blocks_.clear();
  wake_.notify_one();
}

void Pipeline::look(const View& view) {
  const std::scoped_lock lock(mutex_);
  view_ = view;
  const bool lacks = !next_scene_ && results_.figure_data && missing_analysis(*results_.figure_data, view);
  const bool interrupts = (analysed_view_ && analysed_view_ != view.kind) || (following_up_ && lacks);
  if (interrupts) current_.request_stop();
  if (!interrupts && (working_ || !lacks)) return;
  next_analysis_ = true;
  wake_.notify_one();
}

View Pipeline::view() {
  const std::scoped_lock lock(mutex_);
  return view_;
}

std::shared_ptr<const FigureData> Pipeline::figure_data() const {
  return outcome_ ? std::make_shared<const FigureData>(outcome_->trace, outcome_->report, planes_, analyses_) : nullptr;
}

void Pipeline::want_detail(const FigureData& figure_data, std::vector<Count> blocks) {
  // They may have been chosen for an earlier picture.
  std::erase_if(blocks, [&](Count block) { return block >= figure_data.launch().blocks(); });
  if (!figure_data.trace.has_detail(blocks)) ask_for_detail(figure_data, std::move(blocks));
}

void Pipeline::want_all_detail(const FigureData& figure_data, Count block) {
  if (!figure_data.trace.has_all_detail(block)) ask_for_detail(figure_data, {block});
}

void Pipeline::ask_for_detail(const FigureData& figure_data, std::vector<Count> blocks) {
  const std::scoped_lock lock(mutex_);
  const bool newest = !next_scene_ && !working_ && results_.figure_data.get() == &figure_data;
  if (!newest || blocks == last_blocks_) return;
  next_blocks_ = std::move(blocks);
  wake_.notify_one();
}

void Pipeline::stop() {
  const std::scoped_lock lock(mutex_);
  current_.request_stop();
}

PipelineState Pipeline::poll() {
  const std::scoped_lock lock(mutex_);
  if (next_scene_ && std::chrono::steady_clock::now() - started_ > patience) current_.request_stop();
  results_.settled = results_.scene && !working_ && !has_request();
  results_.formula_grids = look_ahead_.formula_grids();
  results_.advance = progress_.advance();
  return results_;
}

bool Pipeline::is_outdated() {
  const std::scoped_lock lock(mutex_);
  return next_scene_.has_value();
}

void Pipeline::publish(const std::function<void(PipelineState&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(results_);
    results_.revision = ++revision_;
  }
  on_news_();
}

void Pipeline::work(const std::stop_token& quit, EngineChoice engine) {
  try {
    analyser_.emplace(runner_.emplace(engine, &progress_), programs_);
  } catch (const Error& error) {
    runner_failure_ = error.what();
  }
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, quit, [&] { return has_request(); }) && !quit.stop_requested()) {
    working_ = true;
    const std::optional<Scene> scene = std::exchange(next_scene_, std::nullopt);
    const std::vector<Count> blocks = last_blocks_ = std::exchange(next_blocks_, {});
    next_analysis_ = false;
    current_ = std::stop_source();
    started_ = std::chrono::steady_clock::now();
    const std::stop_token stop = current_.get_token();
    lock.unlock();
    if (scene) {
      run_scene(*scene, stop);
    } else if (!blocks.empty()) {
      fetch_detail(blocks, stop);
    }
    analyse(stop, false);
    follow_up(stop);
    publish([&](PipelineState&) { working_ = false; });
    lock.lock();
  }
}

void Pipeline::run_plan(const Plan& plan, const std::stop_token& stop) {
  if (!runner_) throw Error("{}", runner_failure_);
  Runner& runner = *runner_;
  {
    const std::scoped_lock lock(mutex_);
    results_.coming_grid = plan.launch->grid.size;
  }
  const auto start = std::chrono::steady_clock::now();
  LaunchRun outcome = runner.run_without_race_check(plan, stop, view().kind == ViewKind::memory);
  // Where it costs little, the first picture has all its findings, and its headline does not change after it.
  if (plan.launch->threads() <= quick_threads && std::chrono::steady_clock::now() - start < patience / 4)
    runner.add_race_check(outcome, stop);
  planes_ = std::make_shared<const Planes>(make_planes(outcome.trace, outcome.report, stop));
  outcome_ = std::move(outcome);
  outcome_scene_ = plan.scene;
  analyses_ = {};
}

void Pipeline::run_scene(const Scene& scene, const std::stop_token& stop) {
  PipelineState fresh{.scene = scene};
  std::vector<std::string> kernels;
  try {
    const Plan& plan = fresh.plan.emplace(plan_as_edited(scene, programs_, stop, &kernels));
    if (plan.refusal) {
      fresh.problem = {"CUDA would refuse this launch", plan.refusal->sentence(), plan.refusal->blame,
                       plan.refusal->nearest};
    } else {
      if (!outcome_ || plan.scene != outcome_scene_) run_plan(plan, stop);
      analyses_.failed.reset();
      // So that a drag goes from picture to picture, with no gap between.
      if (plan.launch->threads() <= threads_studied_at_once) analyse(stop, true);
      if (outcome_) {
        fresh.figure_data = figure_data();
        fresh.engine = outcome_->engine;
      }
    }
  } catch (const Cancelled&) {
    if (is_outdated()) return;
    fresh.problem = {
        .title = "This launch was stopped", .sentence = "Run it again, or choose another.", .stopped = true};
  } catch (const std::exception& failure) {
    fresh.problem = problem_of(failure);
    fresh.problem->kernels = std::move(kernels);
  }
  to_follow_up_ = fresh.figure_data ? fresh.plan : std::nullopt;
  publish([&](PipelineState& results) {
    if (!fresh.figure_data) {
      fresh.figure_data = results.figure_data;
      fresh.engine = results.engine;
    }
    // The old results go out of scope below, so that nobody waits for the lock while their memory is freed.
    std::swap(results, fresh);
  });
  look_ahead_.look_from(to_follow_up_ ? to_follow_up_->scene : scene);
  const std::scoped_lock lock(mutex_);
  // The picture is out, so the next scene need have no patience with what is left.
  started_ = {};
}

void Pipeline::analyse(const std::stop_token& stop, bool quietly) {
  while (analyser_ && outcome_ && !stop.stop_requested() && (quietly || !is_outdated())) {
    const View wanted = view();
    const std::optional<AnalysisRequest> need = missing_analysis(*figure_data(), wanted);
    if (!need || (quietly && analyses_.shapes && need->kind == AnalysisRequest::Kind::shapes)) return;
    const auto set_studied = [&](std::optional<ViewKind> kind) {
      const std::scoped_lock lock(mutex_);
      analysed_view_ = kind;
    };
    const auto fail = [&](std::string why) {
      analyses_.failed = need;
      analyses_.failure = std::move(why);
    };
    // The first picture of a launch must not be given up for a change of view.
    if (!quietly) set_studied(wanted.kind);
    try {
      if (analyser_ && outcome_) analyser_->meet(*need, outcome_scene_, *outcome_, analyses_, stop);
    } catch (const Cancelled&) {
      if (!is_outdated() && view().kind == wanted.kind) fail("This was stopped. Change the launch to try again.");
    } catch (const std::exception& failure) {
      fail(failure.what());
    }
    set_studied(std::nullopt);
    std::shared_ptr<const FigureData> fresh = figure_data();
    if (!quietly) publish([&](PipelineState& results) { std::swap(results.figure_data, fresh); });
  }
}

void Pipeline::follow_up(const std::stop_token& stop) {
  if (!to_follow_up_) return;
  std::unique_lock lock(mutex_);
  following_up_ = true;
  started_ = {};
  lock.unlock();
  check_further(*to_follow_up_, stop);
  lock.lock();
  following_up_ = false;
  if (!next_analysis_) to_follow_up_.reset();
}

void Pipeline::check_further(const Plan& plan, const std::stop_token& stop) {
  if (!runner_ || !outcome_ || stop.stop_requested()) return;
  Runner& runner = *runner_;
  try {
    LaunchRun outcome = *outcome_;
    if (!outcome.report.race_check && !is_outdated()) {
      runner.add_race_check(outcome, stop);
      adopt(outcome, stop);
    }
    if (!is_outdated() && add_fixes(plan, outcome.report, runner, programs_, stop)) adopt(std::move(outcome), stop);
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& failure) {
    publish([&](PipelineState& results) { results.problem = {"This launch cannot be checked", failure.what()}; });
  }
}

void Pipeline::adopt(LaunchRun outcome, const std::stop_token& stop) {
  if (!outcome_ || outcome.trace.summary != outcome_->trace.summary)
    planes_ = std::make_shared<const Planes>(make_planes(outcome.trace, outcome.report, stop));
  outcome_ = std::move(outcome);
  std::shared_ptr<const FigureData> fresh = figure_data();
  publish([&](PipelineState& results) { std::swap(results.figure_data, fresh); });
}

void Pipeline::fetch_detail(const std::vector<Count>& blocks, const std::stop_token& stop) {
  if (!runner_ || !outcome_) return;
  try {
    LaunchRun outcome = *outcome_;
    runner_->add_detail(outcome, blocks, stop);
    // A second run has the same findings, and their fixes have been tried.
    outcome.report.findings = outcome_->report.findings;
    adopt(std::move(outcome), stop);
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& failure) {
    publish([&](PipelineState& results) { results.problem = {"These threads cannot be shown", failure.what()}; });
  }
}

}  // namespace gridscope
