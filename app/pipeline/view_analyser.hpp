#pragma once

#include <list>

#include "app/figure/view_analyses.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope {

/// Makes what views need beyond a launch's record, on the caller's thread.
class ViewAnalyser {
 public:
  ViewAnalyser(Runner& runner, Compiler& compiler) : runner_(runner), compiler_(compiler) {}

  /// Makes the analysis that is requested. `scene` is the one that ran. A table of shapes gains one row at each call.
  void meet(const AnalysisRequest& request, const Scene& scene, LaunchRun& run, ViewAnalyses& analyses,
            const std::stop_token& stop = {});

 private:
  struct Build {
    std::shared_ptr<const Program> program;
    int capability;
    Optimised kernel;
  };
  struct Trial {
    Scene scene;
    CardChoice card;
    ShapeResult result;
  };

  ResultCheck check_results(const LaunchRun& run, const std::optional<Item>& chosen, const ResultCheck* earlier,
                            const std::stop_token& stop);
  /// Returns null unless the launch ran on the card that is chosen.
  GpuEngine* chosen_gpu(const LaunchRun& run, CardChoice choice);
  /// The result is valid until the next call.
  const Optimised& optimised(const LaunchRun& run, const Card& card, const std::stop_token& stop);
  Schedule schedule_of(const Scene& scene, const LaunchRun& run, CardChoice choice, const std::stop_token& stop);
  void add_shape(const Scene& scene, const LaunchRun& run, ShapeTable& table, const std::stop_token& stop);
  ShapeResult try_shape(const Scene& scene, const ShapeTable& table, const std::stop_token& stop);

  Runner& runner_;
  Compiler& compiler_;
  /// These two lists have the newest first. With them, choosing a row of the table runs no shape again.
  std::list<Build> builds_;
  std::list<Trial> trials_;
};

/// Returns why the kernel must not run on a GPU without the recorder to guard it. The text is empty if it may.
std::string hazard_of(const LaunchRun& run);

}  // namespace gridscope
