#include "app/figure/thread_plane.hpp"

#include <ranges>

#include "app/analysis/counts.hpp"
#include "app/base/parallel.hpp"

namespace gridscope {
namespace {

constexpr Count cells_per_piece = Count{1} << 18;

/// The box that slices are shown in at the usual window size, for data of one, two and three axes.
constexpr std::array<Point, axes> slice_boxes = {{{1000, 165}, {500, 440}, {510, 200}}};

}  // namespace

Count slices_across(const Dim3& size, Count layers_per_block, int data_rank) {
  const Point& box = slice_boxes[data_rank - 1];
  const auto ideal = static_cast<Count>(std::sqrt(real(size.z) * box.x / box.y * real(size.y) / real(size.x)));
  const auto scale_of = [&](Count across) {
    const auto along = [&](int axis, Count slices) {
      return (box[axis] - slice_gap(axis, box[axis], slices) * real(slices - 1)) / real(slices * size[axis]);
    };
    const bool tidy = across % layers_per_block == 0 || layers_per_block % across == 0;
    return std::min(along(0, across), along(1, ceil_div(size.z, across))) * (tidy ? 1.2 : 1);
  };
  return std::ranges::max(std::views::iota(std::clamp<Count>(ideal - 8, 1, size.z), std::min(ideal + 8, size.z) + 1),
                          {}, scale_of);
}

Tiling thread_tiling(const Launch& launch) {
  Tiling tiling{launch.block.size, launch.grid.size, launch.threads()};
  const Point& box = slice_boxes[launch.data.rank - 1];
  if (is_linear(launch)) {
    const double line = std::max(20.0, std::sqrt(real(launch.threads()) * box.x / box.y));
    Count across = std::max<Count>(std::lround(line / real(launch.block_size())), 1);
    // If thin lines repeated the same hues, their columns would look like a few huge blocks.
    if (launch.blocks() / across > 40 && across % hue_count == 0) ++across;
    across = std::min(across, launch.blocks());
    tiling.tiles = {across, ceil_div(launch.blocks(), across)};
  }
  tiling.slices_across = slices_across(tiling.size(), tiling.tile.z, launch.data.rank);
  return tiling;
}

Plane thread_plane(const Trace& trace) {
  const Launch& launch = *trace.launch;
  Plane plane(thread_tiling(launch));
  const Tiling& tiling = plane.tiling;
  std::array<std::array<CellCode, 256>, hue_count> codes{};
  for (int hue = 0; hue < hue_count; ++hue) {
    for (int flags = 0; flags < 256; ++flags)
      codes[hue][flags] = code_of_thread(static_cast<record::ThreadFlags>(flags), hue);
  }
  in_parallel(launch.blocks(), ceil_div(cells_per_piece, launch.block_size()), [&](int, Count begin, Count end) {
    const record::ThreadFlags* flags = &trace.summary->threads[begin * launch.block_size()];
    const Dim3 tile = tiling.tile;
    const Count stride = tiling.width();
    for (Count block = begin; block < end; ++block) {
      const auto& code_for = codes[hue_of_block(launch, block)];
      const Dim3 at = tiling.tiles.position(block);
      for (Count z = 0; z < tile.z; ++z) {
        CellCode* row = plane.at(tiling.spot_of(Dim3{at.x * tile.x, at.y * tile.y, at.z * tile.z + z}));
        for (Count y = 0; y < tile.y; ++y, row += stride) {
          for (Count x = 0; x < tile.x; ++x) row[x] = code_for[*flags++];
        }
      }
    }
  });
  return plane;
}

bool is_linear(const Launch& launch) {
  return launch.data.rank == 1 && launch.grid.rank == 1 && launch.block.rank == 1;
}

int hue_of_block(const Launch& launch, Count block) {
  if (launch.data.rank == 1) return static_cast<int>(block % hue_count);
  const Dim3 at = launch.grid.size.position(block);
  return static_cast<int>((at.x + 2 * at.y + at.z) % hue_count);
}

CellCode code_of_thread(record::ThreadFlags flags, int hue) {
  return cell::hue(hue) | (is_illegal(flags)    ? cell::illegal
                           : is_filtered(flags) ? cell::filtered
                           : is_stray(flags)    ? cell::stray
                                                : 0);
}

}  // namespace gridscope
