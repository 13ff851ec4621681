#include "app/pipeline/preview.hpp"

#include "app/pipeline/runner.hpp"
#include "app/pipeline/trials/fair_plan.hpp"

namespace gridscope {

Preview preview_of(const Scene& scene, ProgramCache& programs, const SharedBudget& budget,
                   const std::stop_token& stop) {
  constexpr Count most_threads = Count{1} << 20;
  if (stop.stop_requested()) return {};
  try {
    const Plan plan = plan_fairly(as_edited(scene, programs, stop), programs, stop);
    if (plan.refusal) return {.problem = invalid_launch(*plan.refusal).message};
    if (plan.launch->threads() > most_threads) return {.problem = "A large launch. Open it to see its picture."};
    const LaunchRun run = Runner({EngineChoice::cpu, budget}).run(plan, {.stop = stop});
    return {std::make_shared<const FigureData>(make_figure_data(run.trace, run.report))};
  } catch (const std::exception& failure) {
    return {.problem = failure.what()};
  }
}

}  // namespace gridscope
