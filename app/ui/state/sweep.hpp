#pragma once

#include "app/figure/pages/sweep_plot.hpp"
#include "app/pipeline/pipeline.hpp"
#include "app/scene/edit/sweep_range.hpp"

namespace gridscope::ui {

/// Moves the x size of the data or of the block through a range. Each point of its plot is a launch that ran.
class Sweep {
 public:
  Sweep(const Scene& start, Shape Scene::* part);

  /// Plots the result for `scene` when it arrives, and then gives `scene` the next size.
  void advance(Scene& scene, const PipelineState& results, double seconds);
  /// Returns whether `scene` is still the one that is being swept.
  bool follows(const Scene& scene) const { return scene == current_; }
  bool playing() const { return next_ <= range_.last || !plotted_; }

  const Scene& start() const { return start_; }
  const SweepPlot& plot() const { return plot_; }

 private:
  Scene start_;
  Scene current_;
  Shape Scene::* part_;
  SweepRange range_;
  Count next_ = range_.first;
  bool plotted_ = true;
  double due_ = 0;
  SweepPlot plot_;
};

}  // namespace gridscope::ui
