#pragma once

#include "app/figure/figure_data.hpp"
#include "app/pipeline/runner.hpp"

namespace gridscope {

/// This is a launch that ran, with all that has been worked out about it so far. Copies share the large parts.
struct AnalysedLaunch {
  Plan plan;
  LaunchRun run;
  std::shared_ptr<const Planes> planes;
  ViewAnalyses analyses;

  void update_planes(const std::stop_token& stop) {
    planes = std::make_shared<const Planes>(make_planes(run.trace, run.report, stop));
  }
  FigureData figure_data() const { return {run.trace, run.report, planes, analyses}; }
};

}  // namespace gridscope
