#pragma once

#include <list>

#include "app/compile/program_cache.hpp"
#include "app/figure/view_analyses.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope {

/// Makes what views need beyond a launch's record, on the caller's thread.
class ViewAnalyser {
 public:
  ViewAnalyser(Runner& runner, ProgramCache& programs) : runner_(runner), programs_(programs) {}

  /// `scene` is the one that ran. A table of shapes gains one row at each call.
  void meet(const AnalysisRequest& need, const Scene& scene, LaunchRun& run, ViewAnalyses& analyses,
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

  /// Null unless the launch ran on the card that is chosen.
  GpuEngine* chosen_gpu(const LaunchRun& run, CardChoice choice);
  /// Valid until the next call.
  const Optimised& optimised(const LaunchRun& run, const Card& card, const std::stop_token& stop);
  Schedule schedule_of(const Scene& scene, const LaunchRun& run, CardChoice choice, const std::stop_token& stop);
  void add_shape(const Scene& scene, const LaunchRun& run, ShapeTable& table, const std::stop_token& stop);
  ShapeResult try_shape(const Scene& scene, const ShapeTable& table, const std::stop_token& stop);

  Runner& runner_;
  ProgramCache& programs_;
  /// These two have the newest first. Choosing a row of the table then runs none of them again.
  std::list<Build> builds_;
  std::list<Trial> trials_;
};

/// Why the kernel must not be run on a GPU without the recorder to guard it; empty if it may.
std::string hazard_of(const LaunchRun& run);

}  // namespace gridscope
