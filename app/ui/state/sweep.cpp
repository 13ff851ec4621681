#include "app/ui/state/sweep.hpp"

#include "app/scene/edit/edits.hpp"

namespace gridscope::ui {
namespace {

constexpr Count most_steps = 96;
constexpr double whole_seconds = 7;

}  // namespace

Sweep::Sweep(const Scene& start, Shape Scene::* part) : start_(start), current_(start), part_(part) {
  const Count block =
      std::clamp<Count>(start.data.rank == 1 ? start.block.size.volume() : start.block.size.x, 1, max_block_size);
  if (part == &Scene::data) {
    // The plot looks like a saw, with one tooth for each block. This range shows three teeth.
    next_ = std::clamp<Count>(start.data.size.x, 1, max_elements);
    last_ = next_ + 3 * block;
  } else {
    const Count widest =
        max_block_size / std::max<Count>(saturating_product(start.block.size.y, start.block.size.z), 1);
    last_ = std::max<Count>(std::min(widest, std::max<Count>(2 * std::min(start.block.size.x, max_block_size), 16)), 1);
    next_ = ceil_div(last_, 16);
  }
  step_ = std::max<Count>(ceil_div(last_ - next_, most_steps), 1);
  plot_ = {std::string(part == &Scene::data ? size_name(start.data.rank, 0) : "blockDim.x"),
           {real(next_), real(last_)}};
}

void Sweep::advance(Scene& scene, const PipelineState& results, double seconds) {
  if (!plotted_ && results.scene == scene) {
    plotted_ = true;
    const double filtered = results.problem ? 0 : real(results.figure_data->report.counts.threads(is_filtered).count);
    if (!results.problem)
      plot_.points.push_back({real((scene.*part_).size.x), filtered / real(results.figure_data->launch().threads())});
  }
  if (!plotted_ || next_ > last_ || seconds < due_) return;
  (scene.*part_).size.x = next_;
  // A grid of fixed numbers would not follow the size.
  if (is_numbers(scene.grid)) scene.grid = {.rank = scene.grid.rank};
  current_ = scene;
  next_ += step_;
  plotted_ = false;
  due_ = seconds + whole_seconds * real(step_) / std::max(plot_.range.length(), 12.0);
}

}  // namespace gridscope::ui
