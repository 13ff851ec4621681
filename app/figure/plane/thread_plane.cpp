#include "app/figure/plane/thread_plane.hpp"

#include <ranges>

#include "app/analysis/counts.hpp"

namespace gridscope {
namespace {

/// At the usual window size, slices are shown in these boxes, for data of one, two and three axes.
constexpr std::array<Point, axes> slice_boxes = {{{1000, 165}, {500, 440}, {510, 200}}};

/// There are `count` groups of `size` cells, from `start` on. Returns the groups that have any of these cells.
Range groups_in(const Range& cells, Count start, Count size, Count count) {
  return {std::max<Count>(cells.begin - start, 0) / size, std::min(ceil_div(cells.end - start, size), count)};
}

/// This class adds threads to a lattice. A block's layer whose threads all have the same flags is one rectangle.
class ThreadPainter {
 public:
  ThreadPainter(const Trace& trace, const Tiling& tiling, Lattice& lattice, Colouring colouring)
      : launch_(*trace.launch),
        flags_(trace.summary->threads),
        divergent_(colouring == Colouring::by_warp ? &trace.summary->divergent : nullptr),
        tiling_(tiling),
        lattice_(lattice) {}

  void paint() {
    const Dim3 size = tiling_.size();
    const Range down = groups_in(lattice_.rows(), 0, size.y, tiling_.slices_down());
    const Range across = groups_in(lattice_.columns(), 0, size.x, tiling_.slices_across);
    for (Count row = down.begin; row < down.end; ++row) {
      for (Count column = across.begin; column < across.end; ++column) {
        if (const Count z = row * tiling_.slices_across + column; z < size.z)
          paint_slice(z, {column * size.x, row * size.y});
      }
    }
  }

 private:
  void paint_slice(Count z, const Spot& corner) {
    const Dim3 tile = tiling_.tile;
    const Range down = groups_in(lattice_.rows(), corner.y, tile.y, tiling_.tiles.y);
    const Range across = groups_in(lattice_.columns(), corner.x, tile.x, tiling_.tiles.x);
    const Count layer = z % tile.z * tile.x * tile.y;
    const Count block_size = tile.volume();
    const Count blocks = launch_.blocks();
    for (Dim3 at{0, down.begin, z / tile.z}; at.y < down.end; ++at.y) {
      at.x = across.begin;
      for (Count block = tiling_.tiles.number(at); at.x < across.end && block < blocks; ++at.x, ++block) {
        paint_layer(block * block_size + layer, {corner.x + at.x * tile.x, corner.y + at.y * tile.y},
                    divergent_ != nullptr ? 0 : hue_of_block(launch_, block, at));
      }
    }
  }

  void paint_layer(Count first, const Spot& corner, int hue) {
    const Dim3& tile = tiling_.tile;
    if (alike_from(first) >= first + tile.x * tile.y)
      return lattice_.add({corner.x, corner.x + tile.x}, {corner.y, corner.y + tile.y}, code_ | cell::hue(hue));
    const Range rows = groups_in(lattice_.rows(), corner.y, 1, tile.y);
    const Range columns = groups_in(lattice_.columns(), corner.x, 1, tile.x);
    for (Count y = rows.begin; y < rows.end; ++y) {
      const Count start = first + y * tile.x;
      for (Count x = columns.begin, end = 0; x < columns.end; x = end) {
        end = std::min(alike_from(start + x) - start, columns.end);
        lattice_.add({corner.x + x, corner.x + end}, {corner.y + y, corner.y + y + 1}, code_ | cell::hue(hue));
      }
    }
  }

  /// Returns the end of the run of threads that have this thread's flags, and sets `code_` to their code.
  Count alike_from(Count thread) {
    if (thread < alike_.begin || thread >= alike_.end) {
      const auto [flags, end] = flags_.kind_from(thread);
      alike_ = {thread, end};
      code_ = code_of_thread(static_cast<record::ThreadFlags>(flags), 0) & ~cell::any_hue;
      if (divergent_ != nullptr) {
        const auto [divergent, end_warp] = divergent_->kind_from(launch_.warp_of(thread));
        alike_.end = std::min(end, launch_.threads_of_warp(end_warp).begin);
        code_ = code_in_warp(static_cast<record::ThreadFlags>(flags), divergent);
      }
    }
    return alike_.end;
  }

  const Launch& launch_;
  const PackedMarks& flags_;
  /// This is null unless the colouring is by warp.
  const PackedMarks* divergent_;
  const Tiling& tiling_;
  Lattice& lattice_;
  Range alike_{0, 0};
  CellCode code_ = 0;
};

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

Plane thread_plane(const Trace& trace, Colouring colouring, const std::stop_token& stop) {
  const Tiling tiling = thread_tiling(*trace.launch);
  return {tiling,
          [summary = trace.without_detail(), tiling, colouring](Lattice& lattice) {
            ThreadPainter(summary, tiling, lattice, colouring).paint();
          },
          stop};
}

CellCode code_in_warp(record::ThreadFlags flags, record::Mark divergence) {
  return (code_of_thread(flags, 0) & ~cell::stray) | (divergence != 0 ? cell::divergent : 0);
}

bool is_linear(const Launch& launch) {
  return launch.data.rank == 1 && launch.grid.rank == 1 && launch.block.rank == 1;
}

int hue_of_block(const Launch& launch, Count block) {
  return hue_of_block(launch, block, launch.grid.size.position(block));
}

CellCode code_of_thread(record::ThreadFlags flags, int hue) {
  return cell::hue(hue) | (is_illegal(flags)    ? cell::illegal
                           : is_filtered(flags) ? cell::filtered
                           : is_stray(flags)    ? cell::stray
                                                : 0);
}

}  // namespace gridscope
