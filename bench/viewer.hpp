#pragma once

#include <semaphore>

#include "app/figure/layout.hpp"
#include "app/pipeline/pipeline.hpp"

namespace gridscope::bench {

/// Does what the window does, short of painting.
class Viewer {
 public:
  explicit Viewer(EngineChoice engine) : pipeline_(engine, [this] { news_.release(); }) {}

  void show(const Scene& scene);
  /// Milliseconds from a step of the slider for n to the figure.
  double time_slider(Scene scene, int rounds);
  /// The longest of several waits, in milliseconds, from stopping this launch under way until that has been done.
  double time_stop(const Scene& scene);

 private:
  PipelineState wait_for(const Scene& scene);

  Fonts fonts_;
  std::counting_semaphore<> news_{0};
  Pipeline pipeline_;
};

}  // namespace gridscope::bench
