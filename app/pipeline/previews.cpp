#include "app/pipeline/previews.hpp"

#include "app/pipeline/runner.hpp"

namespace gridscope {
namespace {

constexpr Count most_threads = Count{1} << 20;

Preview preview_of(const Scene& scene, ProgramCache& programs, Runner& runner, const std::stop_token& quit) {
  try {
    const Plan plan = plan_as_edited(scene, programs, quit);
    if (plan.refusal) return {.problem = invalid_launch(*plan.refusal).message};
    if (plan.launch->threads() > most_threads) return {.problem = "A large launch. Open it to see its picture."};
    const LaunchRun run = runner.run(plan, {.stop = quit});
    return {std::make_shared<const FigureData>(make_figure_data(run.trace, run.report))};
  } catch (const std::exception& failure) {
    return {.problem = failure.what()};
  }
}

}  // namespace

Previews::Previews(std::vector<Scene> scenes, ProgramCache& programs, std::function<void()> on_news,
                   const SharedBudget& budget)
    : count_(scenes.size()),
      thread_([this, scenes = std::move(scenes), &programs, budget,
               on_news = std::move(on_news)](const std::stop_token& quit) {
        Runner runner({EngineChoice::cpu, budget});
        for (const Scene& scene : scenes) {
          if (quit.stop_requested()) return;
          Preview preview = preview_of(scene, programs, runner, quit);
          const std::scoped_lock lock(mutex_);
          previews_.push_back(std::move(preview));
          on_news();
        }
      }) {}

Preview Previews::at(std::size_t number) const {
  const std::scoped_lock lock(mutex_);
  return number < previews_.size() ? previews_[number] : Preview();
}

bool Previews::done() const {
  const std::scoped_lock lock(mutex_);
  return previews_.size() == count_;
}

}  // namespace gridscope
