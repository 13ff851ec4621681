#include "app/figure/shown_array.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/base/parallel.hpp"
#include "app/figure/thread_plane.hpp"

namespace gridscope {
namespace {

using record::Access;

constexpr Count chunk_places = 1024;
constexpr Count chunks_per_piece = 256;

/// Turns marks into codes. Neighbours mostly have one owner's block, so it remembers the last.
class Coder {
 public:
  Coder(const Trace& trace, const ShownArray& shown)
      : launch_(*trace.launch),
        marks_(trace.summary->arrays[shown.array].marks.data()),
        elements_(launch_.arrays[shown.array].elements()),
        block_size_(launch_.block_size()),
        is_input_(shown.is_input()),
        block_start_(-block_size_) {}

  CellCode operator()(Count element) {
    const record::Mark mark = marks_[element];
    const bool raced = (mark & record::several_writers) != 0 || (element < elements_ && is_written_across_blocks(mark));
    const CellCode several = raced ? cell::several : 0;
    if (element >= elements_) return mark == 0 ? 0 : cell::illegal | several;
    if (is_input_ ? mark == 0 : !record::was_written(mark)) return cell::unwritten;
    const CellCode kind = is_input_ ? cell::read_only : several;
    // Readers and atomics have no one owner.
    if ((mark & record::several_blocks) != 0 && record::strongest_access(mark) != Access::write)
      return cell::any_hue | kind;
    const Count owner = record::owner_of(mark);
    if (owner < block_start_ || owner >= block_start_ + block_size_) {
      block_start_ = owner - owner % block_size_;
      hue_ = cell::hue(hue_of_block(launch_, owner / block_size_));
    }
    return hue_ | kind;
  }

 private:
  const Launch& launch_;
  const record::Mark* marks_;
  Count elements_;
  Count block_size_;
  bool is_input_;
  Count block_start_;
  CellCode hue_ = 0;
};

CellCode code_from_marks(const ArrayRecord& record, Coder& coder, const Bin& places) {
  CellCode code = 0;
  Count seen = 0;
  for (const auto& [begin, end] : record.touched_within(places.begin, places.end)) {
    for (Count element = begin; element < end; ++element) code |= coder(element);
    seen += end - begin;
  }
  return seen < places.end - places.begin ? code | cell::unwritten : code;
}

CellCode fill_plane(Plane& plane, Coder& coder, const Bin& places) {
  CellCode all = 0;
  const Count line = plane.tiling.tile.x;
  for (Count element = places.begin; element < places.end;) {
    CellCode* code = plane.at(plane.tiling.spot_of(element));
    for (const Count stop = std::min(places.end, (element / line + 1) * line); element < stop; ++element)
      all |= * code++ = coder(element);
  }
  return all;
}

}  // namespace

std::string_view ShownArray::role() const {
  if (write == Access::none) return read ? "read" : "untouched";
  return write == Access::atomic ? "atomic" : read ? "read and written" : "written";
}

Tiling tiling_of(const Launch& launch, ShownArray& shown) {
  constexpr Count longest_line = 24;
  shown.shape = launch.arrays[shown.array].shape;
  if (const Count length = shown.shape.size.x; shown.shape.rank == 1 && length > longest_line) {
    const auto line = static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(real(length)) * 1.2)));
    shown.shape = {{line, ceil_div(length, line)}, 2};
  }
  Tiling tiling{.tile = shown.shape.size, .count = shown.places};
  for (int axis = 0; axis < axes; ++axis) tiling.tile[axis] = std::max<Count>(tiling.tile[axis], 1);
  // The outermost axis grows to hold the places past the end.
  Count& outermost = tiling.tile[shown.shape.rank - 1];
  outermost = std::max<Count>(ceil_div(tiling.count, tiling.tile.volume() / outermost), 1);
  // Where there are about as many slices of threads, each slice of data lies in the same column as its own.
  const Tiling threads = thread_tiling(launch);
  const bool alike = tiling.tile.z <= threads.size().z && 2 * tiling.tile.z > threads.size().z;
  tiling.slices_across =
      alike ? std::min(threads.slices_across, tiling.tile.z) : slices_across(tiling.size(), 1, launch.data.rank);
  return tiling;
}

ShownArray show_global_array(const Trace& trace, const Counts& counts, std::size_t array, bool with_plane) {
  const Array& described = trace.launch->arrays[array];
  const ArrayCounts& own = counts.arrays[array];
  const auto tried = static_cast<Access>(trace.summary->faults[described.region].access);
  const Access made = own.stored > 0 ? Access::write : own.written.count > 0 ? Access::atomic : Access::none;
  ShownArray shown{.array = array,
                   .item_name = array == counts.main_array ? "" : described.name,
                   .read = own.read > 0 || tried == Access::read,
                   .write = std::max(made, tried == Access::read ? Access::none : tried),
                   .places = own.overrun.count > 0 ? own.overrun.last + 1 : described.elements()};
  if (const Tiling tiling = tiling_of(*trace.launch, shown); with_plane) shown.plane = Plane(tiling);
  shown.chunks.resize(ceil_div(shown.places, chunk_places));
  in_parallel(std::ssize(shown.chunks), chunks_per_piece, [&](int, Count begin, Count end) {
    Coder coder(trace, shown);
    for (Count chunk = begin; chunk < end; ++chunk) {
      const Bin places{chunk * chunk_places, std::min((chunk + 1) * chunk_places, shown.places)};
      shown.chunks[chunk] = with_plane ? fill_plane(shown.plane, coder, places)
                                       : code_from_marks(trace.summary->arrays[array], coder, places);
    }
  });
  return shown;
}

CellCode code_of(const Trace& trace, const ShownArray& shown, const Bin& places) {
  const Count end = std::min(places.end, shown.places);
  CellCode code = 0;
  if (shown.block) {
    for (Count element = places.begin; element < end; ++element) code |= shown.elements[element].code;
    return code;
  }
  Coder coder(trace, shown);
  for (Count begin = places.begin; begin < end;) {
    const Count next = std::min((begin / chunk_places + 1) * chunk_places, end);
    code |= next - begin == chunk_places ? shown.chunks[begin / chunk_places]
                                         : code_from_marks(trace.summary->arrays[shown.array], coder, {begin, next});
    begin = next;
  }
  return code;
}

std::string value_of(const Trace& trace, const ShownArray& shown, Count element) {
  const Array& array = trace.launch->arrays[shown.array];
  if (element >= array.elements() || !array.element.is_one_number()) return "";
  if (array.space == record::Space::shared) {
    const std::optional<std::uint64_t>& bits = shown.elements[element].bits;
    return bits ? value_text(*bits, array.element.number) : "";
  }
  // What an output held before the launch is only gridscope's filling.
  const bool is_filling = !shown.read && !record::was_written(trace.mark_of(shown.array, element));
  return is_filling ? "" : value_text(trace.final_bits(shown.array, element), array.element.number);
}

std::optional<Count> owner_of(const Trace& trace, const ShownArray& shown, Count element) {
  if (shown.block) return shown.elements[element].owner;
  const record::Mark mark = trace.mark_of(shown.array, element);
  return mark == 0 ? std::nullopt : std::optional(record::owner_of(mark));
}

}  // namespace gridscope
