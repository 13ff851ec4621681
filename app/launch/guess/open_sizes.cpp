#include "app/launch/guess/open_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "app/engine/cpu/cpu_engine.hpp"
#include "app/launch/arguments.hpp"
#include "app/launch/guess/index_variables.hpp"
#include "app/launch/guess/usual_values.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/grid_formulas.hpp"
#include "app/trace/limits.hpp"

namespace gridscope {
namespace {

bool is_known(const std::optional<Count>& value) { return value.has_value(); }

/// Returns how many axes of threadIdx or blockIdx there are, up to the last that is among `parts`.
int rank_of(IndexParts parts) { return (parts & parts_along(2)) != 0 ? 3 : (parts & parts_along(1)) != 0 ? 2 : 1; }

/// Returns the block that fills the kernel's smallest static shared array, less any padding or halo, if it has the
/// block's axes.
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
  const bool has_rows = rank_of(program.parts_read) > 1 && program.reads_block_height;
  const int used = std::max(rank_of(program.parts_read & any_thread_idx), has_rows ? 2 : 1);
  if (const std::optional<Dim3>& block = program.host_block; block && !refusal_of_block({*block, block->rank()}))
    return {*block, std::max(block->rank(), used)};
  if ((program.parts_read & any_thread_idx) == 0 && program.parts_read != 0) return {{}, 1};
  if (const std::optional<Dim3> block = block_of_tile(program, used)) return {*block, used};
  return scene.open_data && used == 2 ? Shape{{4, 4}, 2} : usual_blocks[used - 1];
}

Shape within_bounds(Shape block, const Code& code) {
  while (code.most_threads > 0 && block.size.volume() > code.most_threads) block.size[block.size.longest_axis()] /= 2;
  return block;
}

/// Returns how far the index moves from one block to the next along each axis, by running the kernel up to its first
/// loop. Where that shows nothing, or a step too small to be meant, the stride is the block's own size.
Dim3 stride_of(const Program& program, const Scene& scene, Compiler& compiler) {
  constexpr Count smallest_tile = 8;
  Launch launch{.grid = {{3, 3, 3}, 3}, .block = scene.block, .data = scene.data};
  choose_index(program, {}, launch);
  Dim3 stride = scene.block.size;
  if (refusal_of(program.code, launch) || (launch.index.size() == 1 && scene.block.rank > 1)) return stride;
  bind_arguments(program, {.data = scene.data, .block = scene.block}, compiler, launch);
  const Detail detail = CpuEngine().run(program, launch, {.detailed_blocks = {0, 1, 3, 9}, .whole = false}).detail;
  for (int axis = 0; axis < std::ssize(launch.index); ++axis) {
    const auto index_in = [&](Count place) {
      return detail.at(place * detail.block_size).value_of(launch.index[axis].variable);
    };
    const Count step = index_in(axis + 1).value_or(0) - index_in(0).value_or(0);
    if (step >= smallest_tile && step <= 64 * stride[axis]) stride[axis] = step;
  }
  return stride;
}

/// Returns the largest constant that these parts are compared with.
Count limit_of(const Program& program, IndexParts parts) {
  Count limit = 0;
  for (const Bound& bound : program.bounds) limit = bound.parts == parts ? std::max(limit, bound.constant) : limit;
  return limit;
}

/// Says whether the kernel has just two sizes, each checked along its own axis.
bool takes_width_and_height(const Program& program, Launch launch) {
  launch.data.size = {101, 103};
  const std::vector<std::optional<Count>> usual = usual_values(program, launch);
  const auto checks = [&](int axis) {
    return std::ranges::any_of(program.bounds, [&](const Bound& bound) {
      return bound.parameter && bound.parts == parts_along(axis) && usual[*bound.parameter] == launch.data.size[axis];
    });
  };
  return checks(0) && checks(1) && std::ranges::count_if(usual, is_known) == 2;
}

/// `tile` is the part of the data that one block covers.
Shape data_for(const Program& program, const Dim3& tile) {
  const std::vector<std::size_t> index = guess_index(program);
  Launch launch{.data = {.rank = data_rank_of(program)}};
  choose_index(program, {}, launch);
  const bool takes_size = std::ranges::any_of(usual_values(program, launch), is_known);
  const bool has_shared = std::ranges::count(program.code.symbols, record::Space::shared, &Symbol::space) > 0;
  Shape& data = launch.data;
  // Sides are equal, as either may be called the rows.
  const Count side = data.rank == 1 ? tile.volume() : std::max({tile.x, tile.y, tile.z});
  for (int axis = 0; axis < data.rank; ++axis) {
    Count constant =
        limit_of(program, axis < std::ssize(index) ? program.variables[index[axis]].computed_from : parts_along(axis));
    if (constant > std::array<Count, axes>{1 << 20, 256, 40}[data.rank - 1]) constant = 0;
    if ((program.parts_read & any_block_idx) == 0) {
      data.size[axis] = constant > 0 && !has_shared ? constant : data.rank == 1 ? side : tile[axis];
    } else if (takes_size && (!has_shared || data.rank == 1)) {
      // The size leaves threads to spare, so that the boundary check has work to do.
      data.size[axis] = std::max<Count>(side * 5 / 2, data.rank == 1 ? 1000 : 6);
    } else {
      // A kernel that is told no size, or works in tiles, was written for its constant, or for data that
      // its blocks fit.
      data.size[axis] = constant > 0 ? constant : side * std::max<Count>(data.rank == 1 ? 4 : 2, 8 / side);
    }
  }
  // A third axis that one layer of threads does at a time is a batch, or the channels of a picture.
  if (data.rank == 3 && tile.z == 1 && std::max(tile.x, tile.y) >= 8) data.size.z = std::min<Count>(data.size.z, 3);
  // Only unequal sides show x and y swapped.
  if (data.rank == 2 && takes_size && !has_shared && takes_width_and_height(program, launch)) data.size.x += side;
  return data;
}

/// `measures_tile` says whether a block may cover more or less of the data than it has threads.
Scene with_open_sizes_chosen(Scene scene, const Program& program, Compiler& compiler, bool measures_tile) {
  const bool open_grid = scene.grid == GridChoice{.rank = scene.grid.rank};
  if (scene.open_block) scene.block = within_bounds(block_for(program, scene), program.code);
  if (scene.open_data) scene.data = data_for(program, scene.block.size);
  if (open_grid) scene.grid.rank = scene.data.rank;
  const Dim3 stride = measures_tile ? stride_of(program, scene, compiler) : scene.block.size;
  for (int axis = 0; axis < std::min(scene.block.rank, scene.data.rank); ++axis) {
    Count& threads = scene.block.size[axis];
    // `blockIdx.x * 128 + threadIdx.x` names its block. With a longer stride, each thread does several elements.
    const bool is_guess = scene.open_block && !program.host_block && !block_of_tile(program, scene.block.rank);
    const bool fits = scene.block.size.volume() / threads * stride[axis] <=
                      (program.code.most_threads > 0 ? program.code.most_threads : max_block_size);
    if (is_guess && (stride[axis] < threads || (scene.block.rank > 1 && fits))) threads = stride[axis];
    if (stride[axis] == threads || !open_grid) continue;
    const std::string step = stride[axis] % threads == 0
                                 ? fmt::format("({}*block.{})", stride[axis] / threads, axis_name(axis))
                                 : std::to_string(stride[axis]);
    scene.grid.expressions[axis] = fmt::format("({}-1)/{}+1", size_name(scene.data.rank, axis), step);
  }
  if (scene.open_data) scene.data = data_for(program, stride);
  scene.open_data = scene.open_block = false;
  return scene;
}

}  // namespace

int data_rank_of(const Program& program) { return guess_index(program).size() == 1 ? 1 : rank_of(program.parts_read); }

Scene with_sizes_chosen(Scene scene, const Program& program, Compiler& compiler) {
  if (!scene.open_block && (!scene.open_data || refusal_of_block(scene.block))) return scene;
  const bool measures_tile = scene.open_block;
  return with_open_sizes_chosen(std::move(scene), program, compiler, measures_tile);
}

Scene with_tile_chosen(Scene scene, const Program& program, Compiler& compiler) {
  return with_open_sizes_chosen(std::move(scene), program, compiler, true);
}

}  // namespace gridscope
