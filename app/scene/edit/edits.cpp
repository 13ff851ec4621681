#include "app/scene/edit/edits.hpp"

#include <algorithm>
#include <set>

#include "app/scene/files/lessons.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope {
namespace {

/// Returns the same number of threads, as near a square or a cube as its factors allow.
Shape refolded(Count threads, int rank) {
  Shape shape{.rank = rank};
  for (int axis = rank - 1; axis > 0; --axis) {
    for (Count side = 1; side * side * (axis == 2 ? side : 1) <= threads; ++side) {
      if (threads % side == 0) shape.size[axis] = side;
    }
    threads /= shape.size[axis];
  }
  shape.size.x = threads;
  return shape;
}

/// Keeps the way that the grid is chosen through a change of shape.
Scene reshaped(const Scene& before, Scene after) {
  if (const std::string_view lesson = lesson_for(after.data.rank, after.block.rank, after.grid.rank);
      follows_axes(after) && lesson != after.lesson) {
    const Scene launch = std::move(after);
    after = with_lesson(before, lesson);
    after.data = launch.data;
    after.block = launch.block;
    after.grid = launch.grid;
  }
  const std::optional<GridFormula> formula = formula_of(before);
  after.grid = formula ? grid_by(*formula, after) : GridChoice{.rank = after.grid.rank};
  return after;
}

}  // namespace

Scene with_lesson(const Scene& scene, std::string_view lesson) {
  Scene loaded = load_lesson(lesson);
  loaded.guarded = scene.guarded;
  return loaded;
}

Scene with_data_rank(const Scene& scene, int rank) {
  const Scene example = with_lesson(scene, lesson_for(rank, rank, rank));
  // Any other kernel stays.
  return reshaped(scene,
                  follows_axes(scene) ? example : with_sizes(scene, {example.data, example.block, example.grid}));
}

Scene with_block_rank(const Scene& scene, int rank) {
  Scene changed = scene;
  changed.block.rank = rank;
  if (scene.data.rank == 1)
    changed.block = refolded(std::clamp<Count>(scene.block.size.volume(), 1, max_block_size), rank);
  for (int axis = 1; axis < axes && scene.data.rank > 1; ++axis) {
    const bool added =
        axis >= scene.block.rank && axis < scene.data.rank && changed.block.size.volume() <= max_block_size / 4;
    changed.block.size[axis] = axis >= rank ? 1 : added ? 4 : scene.block.size[axis];
  }
  return reshaped(scene, std::move(changed));
}

Scene with_grid_rank(const Scene& scene, int rank) {
  Scene changed = scene;
  changed.grid.rank = rank;
  return reshaped(scene, std::move(changed));
}

GridChoice grid_of_numbers(const Shape& grid) {
  GridChoice choice{.rank = grid.rank};
  for (int axis = 0; axis < grid.rank; ++axis) choice.expressions[axis] = std::to_string(grid.size[axis]);
  return choice;
}

bool is_rounded_up(const GridChoice& grid) { return grid == GridChoice{.rank = grid.rank}; }

bool is_numbers(const GridChoice& grid) {
  return std::all_of(grid.expressions.begin(), grid.expressions.begin() + grid.rank,
                     [](const std::string& text) { return as_count(text).has_value(); });
}

std::optional<GridFormula> formula_of(const Scene& scene) {
  const auto* found =
      std::ranges::find_if(grid_formulas, [&](GridFormula each) { return grid_by(each, scene) == scene.grid; });
  return found == grid_formulas.end() || is_rounded_up(scene.grid) ? std::nullopt : std::optional(*found);
}

GridChoice next_rounding(const Scene& scene) {
  const std::optional<GridFormula> formula = formula_of(scene);
  const std::size_t next = formula                     ? static_cast<std::size_t>(*formula) + 1
                           : is_rounded_up(scene.grid) ? 0
                                                       : grid_formulas.size();
  return next < grid_formulas.size() ? grid_by(grid_formulas[next], scene) : GridChoice{.rank = scene.grid.rank};
}

std::vector<Count> slider_stops(Count limit) {
  std::set<Count> stops = {limit};
  const bool short_range = limit <= 10'000;
  for (Count value = 1; value <= (short_range ? 32 : 16); ++value) stops.insert(value);
  for (Count value = 1; value < limit; value *= 2) stops.insert(value);
  for (Count decade = 1; decade < limit; decade *= 10) {
    for (const Count tenths : {10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90}) stops.insert(tenths * decade);
  }
  // A block's slider also stops at whole warps.
  for (Count value = 32; limit == max_block_size && value < limit; value += value < 256 ? 32 : 128) stops.insert(value);
  return {stops.begin(), stops.upper_bound(limit)};
}

}  // namespace gridscope
