#include "app/marking/fair_launches.hpp"

#include "app/launch/exercise/own_launch.hpp"
#include "app/launch/exercise/reference_plan.hpp"
#include "app/launch/guess/open_sizes.hpp"
#include "app/scene/edit/edits.hpp"

namespace gridscope {
namespace {

/// Returns the grids that cover the data with this scene's block: x along a row, x down a column, or all in one line.
std::vector<GridChoice> covering_grids(const Scene& sized, const Program& program) {
  const bool is_flat = (program.parts_read & ~parts_along(0)) == 0;
  std::vector<GridChoice> grids = {sized.grid};
  if (sized.data.rank == 1) return grids;
  if (is_flat) return {{{"(n-1)/block.x+1"}}, {{"(ny-1)/block.x+1"}}, {{"(nx-1)/block.x+1"}}, {{"ny"}}};
  if (sized.data.rank == 2) grids.push_back({{"(ny-1)/block.x+1", "(nx-1)/block.y+1"}, 2});
  return grids;
}

}  // namespace

std::vector<Scene> fair_launches(const Scene& attempt, Compiler& compiler, const std::stop_token& stop) {
  if (attempt.exercise->launched_by != LaunchedBy::either) return {attempt};
  Scene lopsided = attempt;
  lopsided.data = lopsided_data(attempt.data.rank);
  const Plan plan = plan_launch(lopsided, compiler, stop);
  const Program& program = *plan.program;
  const std::optional<OwnLaunch> own = plan.refusal ? std::nullopt : own_launch_of(program, *plan.launch, compiler);
  if (plan.refusal || (own && own->follows_data)) return {attempt};

  std::vector<Scene> launches;
  const auto add = [&](const Shape& block, const GridChoice& grid) {
    Scene scene = attempt;
    scene.block = block;
    scene.grid = grid;
    if (std::ranges::count(launches, scene) == 0) launches.push_back(std::move(scene));
  };
  const auto add_covering = [&](const std::optional<Shape>& block) {
    const Scene open{.data = attempt.data,
                     .block = block.value_or(Shape()),
                     .grid = {.rank = attempt.data.rank},
                     .open_block = !block};
    if (block && refusal_of_block(*block)) return add(*block, open.grid);
    const Scene sized = with_tile_chosen(open, program, compiler);
    for (const GridChoice& grid : covering_grids(sized, program)) add(sized.block, grid);
  };
  if (own) {
    add_covering(own->block);
    if (own->grid) add(own->block, grid_of_numbers(*own->grid));
    return launches;
  }
  add(attempt.block, attempt.grid);
  add_covering(std::nullopt);
  add_covering(attempt.block);
  return launches;
}

}  // namespace gridscope
