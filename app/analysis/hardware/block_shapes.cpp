#include "app/analysis/hardware/block_shapes.hpp"

#include <algorithm>

#include "app/scene/edit/edits.hpp"

namespace gridscope {
namespace {

std::vector<Dim3> usual_shapes(int rank) {
  if (rank == 1) return {{16}, {32}, {64}, {96}, {128}, {192}, {256}, {512}, {768}, {1024}};
  if (rank == 2) return {{4, 4}, {8, 8}, {16, 8}, {32, 4}, {4, 64}, {8, 32}, {16, 16}, {32, 8}, {128, 2}, {32, 32}};
  return {{2, 2, 2}, {4, 4, 4},  {8, 4, 4},  {32, 2, 2}, {4, 4, 16},
          {8, 8, 4}, {16, 4, 4}, {32, 4, 2}, {8, 8, 8},  {16, 8, 8}};
}

/// A lower cost is better. Sectors come first, as most kernels wait for memory; small differences are left to the rest.
double estimated_cost(const ShapeResult& result, Count block_size, Count fewest_sectors) {
  // Divergence is counted among the warps that work, so that idle warps do not hide it.
  const double divergent =
      result.divergent > 0 ? result.divergent / std::max(1 - result.filtered, result.divergent) : 0;
  const double lanes_used = real(block_size) / real(ceil_div(block_size, record::warp_size) * record::warp_size);
  const double sectors = fewest_sectors > 0 ? real(result.accesses.sectors) / real(fewest_sectors) : 1;
  return sectors * std::sqrt(std::max(result.accesses.bank_ways, 1)) * (2 - result.occupancy * lanes_used) *
         (1 + result.filtered / 2) * (1 + divergent / 10);
}

}  // namespace

const ShapeRow* ShapeTable::best() const {
  std::vector<std::pair<const ShapeRow*, ShapeResult>> sound;
  for (const ShapeRow& row : rows) {
    if (row.result && row.result->fault.empty()) sound.emplace_back(&row, *row.result);
  }
  if (sound.empty()) return nullptr;
  const auto sectors = [](const auto& entry) { return entry.second.accesses.sectors; };
  const Count fewest = sectors(std::ranges::min(sound, {}, sectors));
  constexpr double never = std::numeric_limits<double>::infinity();
  return std::ranges::min(sound, {},
                          [&](const auto& entry) {
                            const Count size = entry.first->block.size.volume();
                            // Of shapes that are equally good, the nearest to the usual 256 threads wins.
                            return std::tuple(entry.second.seconds.value_or(never),
                                              estimated_cost(entry.second, size, fewest), std::abs(size - 256));
                          })
      .first;
}

std::vector<ShapeRow> candidate_shapes(const Scene& scene, const Launch& launch) {
  // A grid of numbers that has a thread for each element was counted for this block. A smaller one is meant to stay.
  const bool follows = is_numbers(scene.grid) && launch.threads() >= launch.data.size.volume();
  std::vector<ShapeRow> rows = {{scene.block, scene.grid}};
  for (const Dim3& size : usual_shapes(scene.block.rank)) {
    if (size != scene.block.size)
      rows.push_back({{size, scene.block.rank}, follows ? GridChoice{.rank = scene.grid.rank} : scene.grid});
  }
  std::ranges::sort(rows, {}, [](const ShapeRow& row) { return std::pair(row.block.size.volume(), row.block.size.x); });
  return rows;
}

}  // namespace gridscope
