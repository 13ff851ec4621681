#include "app/pipeline/preview.hpp"

#include "app/figure/views.hpp"
#include "app/pipeline/analysed_launch.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/pipeline/view_analyser.hpp"

namespace gridscope {

Preview preview_of(const Scene& scene, ProgramCache& programs, const SharedBudget& budget, const std::stop_token& stop,
                   const View& view) {
  constexpr Count most_threads = Count{1} << 20;
  if (stop.stop_requested()) return {};
  try {
    const Plan plan = plan_fairly(as_edited(scene, programs, stop), programs, stop);
    if (plan.refusal) return {.problem = invalid_launch(*plan.refusal).message};
    if (plan.launch->threads() > most_threads) return {.problem = "A large launch. Open it to see its picture."};
    Runner runner({EngineChoice::cpu, budget});
    AnalysedLaunch launch{plan, runner.run(plan, {.stop = stop})};
    launch.update_planes(stop);
    ViewAnalyser analyser(runner, programs);
    while (const std::optional<AnalysisRequest> request = missing_analysis(launch.figure_data(), view))
      analyser.meet(*request, plan.scene, launch.run, launch.analyses, stop);
    return {std::make_shared<const FigureData>(launch.figure_data())};
  } catch (const std::exception& failure) {
    return {.problem = failure.what()};
  }
}

}  // namespace gridscope
