#include "app/pipeline/pipeline.hpp"

#include <utility>

namespace gridscope {
namespace {

constexpr std::chrono::milliseconds patience{100};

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
  next_scene_ = scene;
  next_blocks_.clear();
  wake_.notify_one();
}

void Pipeline::want_detail(const Picture& picture, std::vector<Count> blocks) {
  if (picture.trace.has_detail(blocks)) return;
  const std::scoped_lock lock(mutex_);
  const bool newest = !next_scene_ && !working_ && results_.picture.get() == &picture;
  if (!newest || blocks == last_blocks_) return;
  next_blocks_ = std::move(blocks);
  wake_.notify_one();
}

Results Pipeline::poll() {
  const std::scoped_lock lock(mutex_);
  if (next_scene_ && std::chrono::steady_clock::now() - started_ > patience) current_.request_stop();
  results_.settled = results_.scene && !working_ && !has_request();
  results_.formula_grids = look_ahead_.formula_grids();
  return results_;
}

void Pipeline::publish(const std::function<void(Results&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(results_);
  }
  on_news_();
}

void Pipeline::work(const std::stop_token& quit, EngineChoice engine) {
  try {
    runner_.emplace(engine);
  } catch (const Error& error) {
    runner_failure_ = error.what();
  }
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, quit, [&] { return has_request(); }) && !quit.stop_requested()) {
    working_ = true;
    const std::optional<Scene> scene = std::exchange(next_scene_, std::nullopt);
    const std::vector<Count> blocks = last_blocks_ = std::exchange(next_blocks_, {});
    current_ = std::stop_source();
    started_ = std::chrono::steady_clock::now();
    const std::stop_token stop = current_.get_token();
    lock.unlock();
    if (scene) {
      run_scene(*scene, stop);
    } else {
      fetch_detail(blocks, stop);
    }
    publish([&](Results&) { working_ = false; });
    lock.lock();
  }
}

void Pipeline::run_scene(const Scene& scene, const std::stop_token& stop) {
  Results fresh{.scene = scene};
  try {
    if (!runner_) throw Error("{}", runner_failure_);
    const Plan& plan = fresh.plan.emplace(plan_launch(scene, programs_));
    if (plan.refusal) {
      fresh.problem = {"CUDA would refuse this launch", plan.refusal->sentence(), plan.refusal->blame,
                       plan.refusal->nearest};
    } else {
      Outcome outcome = runner_->run(plan, stop);
      planes_ = std::make_shared<const Planes>(make_planes(outcome.trace, outcome.report.counts));
      fresh.picture = std::make_shared<const Picture>(outcome.trace, outcome.report, planes_);
      fresh.engine = outcome.engine;
      outcome_ = std::move(outcome);
    }
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    fresh.problem = {"This launch cannot be run", failure.what(), error != nullptr ? error->blame() : Blame::nothing};
  }
  publish([&](Results& results) {
    if (!fresh.picture) {
      fresh.picture = results.picture;
      fresh.engine = results.engine;
    }
    // The old results go out of scope below, so that nobody waits for the lock while their memory is freed.
    std::swap(results, fresh);
  });
  look_ahead_.look_from(scene);
}

void Pipeline::fetch_detail(const std::vector<Count>& blocks, const std::stop_token& stop) {
  if (!runner_ || !outcome_) return;
  try {
    Outcome outcome = *outcome_;
    runner_->add_detail(outcome, blocks, stop);
    if (outcome.trace.summary != outcome_->trace.summary) {
      planes_ = std::make_shared<const Planes>(make_planes(outcome.trace, outcome.report.counts));
    }
    auto picture = std::make_shared<const Picture>(outcome.trace, outcome.report, planes_);
    publish([&](Results& results) { std::swap(results.picture, picture); });
    outcome_ = std::move(outcome);
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& failure) {
    publish([&](Results& results) { results.problem = {"These threads cannot be shown", failure.what()}; });
  }
}

}  // namespace gridscope
