#pragma once

// The window's controls make these changes to a scene.

#include <optional>
#include <vector>

#include "app/base/limits.hpp"
#include "app/scene/grid_formulas.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// Returns the lesson's own launch, with the boundary check left as `scene` has it.
Scene with_lesson(const Scene& scene, std::string_view lesson);
/// Also changes the block and the grid, to a good example for that rank.
Scene with_data_rank(const Scene& scene, int rank);
/// These two keep the data, and take the kernel that suits the new shape.
Scene with_block_rank(const Scene& scene, int rank);
Scene with_grid_rank(const Scene& scene, int rank);

GridChoice grid_of_numbers(const Shape& grid);
bool is_rounded_up(const GridChoice& grid);
bool is_numbers(const GridChoice& grid);
std::optional<GridFormula> formula_of(const Scene& scene);
/// Goes from rounding up to each formula in turn.
GridChoice next_rounding(const Scene& scene);

/// The limit of one axis makes 2^30 elements in all.
constexpr Count data_slider_limit(int rank) { return rank == 1 ? 1 << 30 : rank == 2 ? 1 << 15 : 1 << 10; }

/// Returns the round values that a slider from 1 to `limit` snaps to: every small number, then about ten in each
/// decade, and the powers of two.
std::vector<Count> slider_stops(Count limit);

}  // namespace gridscope
