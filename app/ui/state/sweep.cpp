#include "app/ui/state/sweep.hpp"

#include "app/scene/grid_formulas.hpp"

namespace gridscope::ui {
namespace {

constexpr double whole_seconds = 7;

}  // namespace

Sweep::Sweep(const Scene& start, Shape Scene::* part)
    : start_(start),
      current_(start),
      part_(part),
      range_(sweep_range(start, part)),
      plot_{std::string(part == &Scene::data ? size_name(start.data.rank, 0) : "blockDim.x"),
            {real(range_.first), real(range_.last)}} {}

void Sweep::advance(Scene& scene, const PipelineState& results, double seconds) {
  if (!plotted_ && results.scene == scene) {
    plotted_ = true;
    const double filtered = results.problem ? 0 : real(results.figure_data->report.counts.threads(is_filtered).count);
    if (!results.problem)
      plot_.points.push_back({real((scene.*part_).size.x), filtered / real(results.figure_data->launch().threads())});
  }
  if (!plotted_ || next_ > range_.last || seconds < due_) return;
  set_swept_size(scene, part_, next_);
  current_ = scene;
  next_ += range_.step;
  plotted_ = false;
  due_ = seconds + whole_seconds * real(range_.step) / std::max(plot_.range.length(), 12.0);
}

}  // namespace gridscope::ui
