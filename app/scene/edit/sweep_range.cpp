#include "app/scene/edit/sweep_range.hpp"

#include "app/scene/edit/edits.hpp"

namespace gridscope {

SweepRange sweep_range(const Scene& start, Shape Scene::* part) {
  constexpr Count most_sizes = 96;
  const Count block =
      std::clamp<Count>(start.data.rank == 1 ? start.block.size.volume() : start.block.size.x, 1, max_block_size);
  // The filtered share looks like a saw, with one tooth for each block. This range shows three teeth.
  Count first = std::clamp<Count>(start.data.size.x, 1, max_elements);
  Count last = first + 3 * block;
  if (part != &Scene::data) {
    const Count widest =
        max_block_size / std::max<Count>(saturating_product(start.block.size.y, start.block.size.z), 1);
    last = std::max<Count>(std::min(widest, std::max<Count>(2 * std::min(start.block.size.x, max_block_size), 16)), 1);
    first = ceil_div(last, 16);
  }
  return {first, last, std::max<Count>(ceil_div(last - first, most_sizes), 1)};
}

void set_swept_size(Scene& scene, Shape Scene::* part, Count size) {
  (scene.*part).size.x = size;
  if (is_numbers(scene.grid)) scene.grid = {.rank = scene.grid.rank};
}

}  // namespace gridscope
