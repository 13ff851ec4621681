#include "app/figure/picture.hpp"

#include <ranges>

#include "app/base/parallel.hpp"

namespace gridscope {
namespace {

constexpr Count cells_per_piece = Count{1} << 18;

/// The box that slices are shown in at the usual window size, for data of one, two and three axes.
constexpr std::array<Point, axes> slice_boxes = {{{1000, 165}, {500, 440}, {510, 200}}};

/// How many slices to put in a row, so that they come out largest.
Count slices_across(const Dim3& size, Count layers_per_block, const Point& box) {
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
  tiling.slices_across = slices_across(tiling.size(), tiling.tile.z, box);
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

Tiling data_tiling(const Launch& launch, const Array& array, const Group& overrun) {
  Tiling tiling{.tile = array.shape.size, .count = overrun.count > 0 ? overrun.last + 1 : array.elements()};
  for (int axis = 0; axis < axes; ++axis) tiling.tile[axis] = std::max<Count>(tiling.tile[axis], 1);
  // The outermost axis grows to hold the places past the end.
  Count& outermost = tiling.tile[array.shape.rank - 1];
  outermost = std::max<Count>(ceil_div(tiling.count, tiling.tile.volume() / outermost), 1);
  // Where there are about as many slices of threads, each slice of data lies in the same column as its own.
  const Tiling threads = thread_tiling(launch);
  const bool alike = tiling.tile.z <= threads.size().z && 2 * tiling.tile.z > threads.size().z;
  tiling.slices_across = alike ? std::min(threads.slices_across, tiling.tile.z)
                               : slices_across(tiling.size(), 1, slice_boxes[launch.data.rank - 1]);
  return tiling;
}

Plane data_plane(const Trace& trace, const ArrayCounts& counts, std::size_t index) {
  const Launch& launch = *trace.launch;
  const Array& array = launch.arrays[index];
  Plane plane(data_tiling(launch, array, counts.overrun));
  const record::Mark* marks = trace.summary->arrays[index].marks.data();
  // An array that is only read is coloured by its readers.
  const bool is_output = counts.written.count > 0;
  in_parallel(plane.tiling.count, cells_per_piece, [&](int, Count begin, Count end) {
    const Count elements = array.elements();
    const Count block_size = launch.block_size();
    const Count line = plane.tiling.tile.x;
    Count block_start = -block_size;
    CellCode hue = 0;
    const auto code_of = [&](Count element) -> CellCode {
      const record::Mark mark = marks[element];
      const CellCode several = (mark & record::several_writers) != 0 ? cell::several : 0;
      if (element >= elements) return mark == 0 ? 0 : cell::illegal | several;
      if (is_output ? !record::was_written(mark) : mark == 0) return cell::unwritten;
      const Count owner = record::owner_of(mark);
      if (owner < block_start || owner >= block_start + block_size) {
        block_start = owner - owner % block_size;
        hue = cell::hue(hue_of_block(launch, owner / block_size));
      }
      return hue | several;
    };
    for (Count element = begin; element < end;) {
      CellCode* code = plane.at(plane.tiling.spot_of(element));
      for (const Count stop = std::min(end, (element / line + 1) * line); element < stop; ++element)
        *code++ = code_of(element);
    }
  });
  return plane;
}

}  // namespace

const Array* Picture::main_array() const {
  return report.counts.main_array ? &launch().arrays[*report.counts.main_array] : nullptr;
}

std::vector<Touch> Picture::targets_of(Count thread) const {
  const std::optional<ThreadDetail> detail = trace.detail_of(thread);
  if (!detail || !report.counts.main_array) return {};
  std::vector<Touch> touches = trace.touches(*detail, *report.counts.main_array);
  const auto is_read = [](const Touch& touch) { return touch.site.access == record::Access::read; };
  if (!std::ranges::all_of(touches, is_read)) std::erase_if(touches, is_read);
  return touches;
}

Planes make_planes(const Trace& trace, const Counts& counts) {
  Planes planes{.threads = thread_plane(trace)};
  if (counts.main_array) planes.data = data_plane(trace, counts.arrays[*counts.main_array], *counts.main_array);
  planes.kinds = combined(planes.threads.codes.span()) | combined(planes.data.codes.span());
  return planes;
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

bool index_follows_position(const Picture& picture) {
  const Launch& launch = picture.launch();
  if (launch.data.rank == 1 || std::ssize(launch.index) < launch.data.rank) return false;
  const Count last = launch.threads() - 1;
  for (const Count thread : {Count{0}, launch.block_size() - 1, last + 1 - launch.block_size(), last}) {
    const std::optional<ThreadDetail> detail = picture.trace.detail_of(thread);
    const Dim3 position = picture.planes->threads.tiling.position_of(thread);
    for (int axis = 0; axis < launch.data.rank; ++axis) {
      if (!detail || detail->value_of(launch.index[axis].variable) != position[axis]) return false;
    }
  }
  return true;
}

}  // namespace gridscope
