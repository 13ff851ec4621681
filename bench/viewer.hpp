#pragma once

#include <semaphore>

#include "app/figure/layout.hpp"
#include "app/pipeline/pipeline.hpp"

namespace gridscope::bench {

/// A viewer does what the window does, except painting.
class Viewer {
 public:
  explicit Viewer(EngineChoice engine) : pipeline_(engine, [this] { news_.release(); }) {}

  void show(const Scene& scene);
  /// Returns the milliseconds from a step of the slider for n to the finished figure.
  double time_slider(Scene scene, int rounds);
  /// Stops the running launch several times, and returns the longest wait in milliseconds.
  double time_stop(const Scene& scene);

 private:
  PipelineState wait_for(const Scene& scene);

  Fonts fonts_;
  std::counting_semaphore<> news_{0};
  Pipeline pipeline_;
};

}  // namespace gridscope::bench
