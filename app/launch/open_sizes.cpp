#include "app/launch/open_sizes.hpp"

#include <algorithm>
#include <bit>

#include "app/launch/index_variables.hpp"
#include "app/scene/lessons.hpp"
#include "app/trace/limits.hpp"

namespace gridscope {
namespace {

/// How many axes of threadIdx or blockIdx there are, up to the last that is among `parts`.
int rank_of(IndexParts parts) { return (parts & parts_along(2)) != 0 ? 3 : (parts & parts_along(1)) != 0 ? 2 : 1; }

/// The block that fills the kernel's smallest static shared array, less any padding or halo, if it has the block's
/// axes.
std::optional<Dim3> block_of_tile(const Program& program, int rank) {
  std::optional<Count> side;
  for (const Symbol& symbol : program.code.symbols) {
    const auto found = program.declared.find(symbol.region);
    if (symbol.space != record::Space::shared || symbol.bytes == 0 || found == program.declared.end()) continue;
    const Shape& shape = found->second.shape;
    if (shape.rank != rank || shape.size.x < 4) continue;
    const auto whole = static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(shape.size[rank - 1])));
    side = std::min({side.value_or(whole), whole, std::array<Count, axes>{1024, 32, 8}[rank - 1]});
  }
  return side ? std::optional(Dim3{*side, rank > 1 ? *side : 1, rank > 2 ? *side : 1}) : std::nullopt;
}

Shape block_for(const Program& program, const Scene& scene) {
  const int used = rank_of(program.parts_read & any_thread_idx);
  if (const std::optional<Dim3>& block = program.host_block; block && !refusal_of_block({*block, block->rank()}))
    return {*block, std::max(block->rank(), used)};
  if ((program.parts_read & any_thread_idx) == 0 && program.parts_read != 0) return {{}, 1};
  if (const std::optional<Dim3> block = block_of_tile(program, used)) return {*block, used};
  return scene.open_data && used == 2 ? Shape{{4, 4}, 2} : usual_blocks[used - 1];
}

/// The largest constant that these parts are held against, and whether any parameter is.
std::pair<Count, bool> limit_of(const Program& program, IndexParts parts) {
  std::pair<Count, bool> limit{0, false};
  for (const Bound& bound : program.bounds) {
    if (bound.parts == parts)
      limit = {std::max(limit.first, bound.constant), limit.second || bound.parameter.has_value()};
  }
  return limit;
}

Shape data_for(const Program& program, const Shape& block) {
  const std::vector<std::size_t> index = guess_index(program);
  Shape data{.rank = index.size() == 1 ? 1 : rank_of(program.parts_read)};
  const Count side = std::max({block.size.x, block.size.y, block.size.z});
  const bool has_shared = std::ranges::count(program.code.symbols, record::Space::shared, &Symbol::space) > 0;
  for (int axis = 0; axis < data.rank; ++axis) {
    const IndexParts parts =
        axis < std::ssize(index) ? program.variables[index[axis]].computed_from : parts_along(axis);
    const auto [constant, has_parameter] = limit_of(program, parts);
    const Count own = data.rank == 1 ? block.size.volume() : side;
    if ((program.parts_read & any_block_idx) == 0) {
      const Count one_block = data.rank == 1 ? own : block.size[axis];
      data.size[axis] = constant > 0 && !has_shared ? constant : one_block;
    } else if (constant > 0 && !has_parameter) {
      data.size[axis] = constant;
    } else if (has_parameter) {
      // With threads to spare, which is what the check is for. Sides are equal, as either may be called the rows.
      data.size[axis] = data.rank == 1 ? std::max<Count>(1000, own * 5 / 2) : std::max<Count>(own * 5 / 2, 6);
    } else {
      // A kernel with no size to check was written for data that its blocks fit.
      data.size[axis] = own * std::max<Count>(data.rank == 1 ? 4 : 2, 8 / own);
    }
  }
  return data.size.volume() <= max_elements
             ? data
             : Shape{{data.rank == 1 ? 1000 : 40, data.rank > 1 ? 40 : 1, data.rank > 2 ? 40 : 1}, data.rank};
}

}  // namespace

Scene with_sizes_chosen(Scene scene, const Program& program) {
  if (!scene.open_data && !scene.open_block) return scene;
  if (scene.open_block) scene.block = block_for(program, scene);
  if (scene.open_data) scene.data = data_for(program, scene.block);
  if (scene.grid == GridChoice{.rank = scene.grid.rank}) scene.grid.rank = scene.data.rank;
  scene.open_data = scene.open_block = false;
  return scene;
}

}  // namespace gridscope
