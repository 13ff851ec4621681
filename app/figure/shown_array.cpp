#include "app/figure/shown_array.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"
#include "app/figure/plane/thread_plane.hpp"

namespace gridscope {
namespace {

using record::Access;

constexpr Count least_chunk_places = 256;
constexpr Count most_chunks = Count{1} << 18;
constexpr Count places_per_piece = Count{1} << 20;

enum class ArrayUse : std::uint8_t { input, output };

ArrayUse use_of(const ShownArray& shown) { return shown.is_input() ? ArrayUse::input : ArrayUse::output; }

/// This class turns marks into codes. It remembers the last owner's block, because neighbours mostly have owners in
/// that block or the next.
class MarkReader {
 public:
  MarkReader(const Trace& trace, std::size_t array, ArrayUse use, const Ranges& unset)
      : launch_(*trace.launch),
        marks_(trace.summary->arrays[array].marks),
        elements_(launch_.arrays[array].elements()),
        block_size_(launch_.block_size()),
        is_input_(use == ArrayUse::input),
        unset_(unset) {}

  /// Calls `visit(range, code)` for ranges that cover these places. The codes of ranges that overlap add up.
  void for_each_code(const Range& places, const auto& visit) {
    const std::vector<Range>& unset = unset_.stretches();
    for (auto each = std::ranges::upper_bound(unset, places.begin, {}, &Range::end);
         each != unset.end() && each->begin < places.end; ++each)
      visit(Range{std::max(each->begin, places.begin), std::min(each->end, places.end)}, cell::unset);
    marks_.for_each_run({places.begin, std::min(places.end, elements_)}, [&](const MarkRun& run) {
      const CellCode code = code_of_kind(run.first);
      if ((code & (cell::any_hue | cell::unwritten)) != 0) return visit(Range{run.begin, run.end}, code);
      Count owner = record::owner_of(run.first);
      for (Count begin = run.begin, end = 0; begin < run.end; owner += end - begin, begin = end) {
        go_to_block_of(owner);
        end = run.rises ? std::min(run.end, begin + (block_ + 1) * block_size_ - owner) : run.end;
        visit(Range{begin, end}, code | cell::hue(hue_of_block(launch_, block_, block_idx_)));
      }
    });
    marks_.for_each_kind(
        {std::max(places.begin, elements_), places.end}, [&](record::Mark kind, const Range& past_end) {
          if (kind != 0) visit(past_end, cell::illegal | ((kind & record::several_writers) != 0 ? cell::several : 0));
        });
  }

  CellCode code_of(const Range& places) {
    CellCode all = !unset_.empty() && unset_.meets(places) ? cell::unset : 0;
    // Once the code has every hue, only the kinds of mark can add to it, and those are quicker to go through.
    Count begin = places.begin;
    for (Count length = least_chunk_places; begin < places.end && (all & cell::any_hue) != cell::any_hue;
         begin += length, length *= 2)
      for_each_code({begin, std::min(begin + length, places.end)}, [&](const Range&, CellCode code) { all |= code; });
    marks_.for_each_kind({begin, std::min(places.end, elements_)},
                         [&](record::Mark kind, const Range&) { all |= code_of_kind(kind); });
    for_each_code({std::max(begin, elements_), places.end}, [&](const Range&, CellCode code) { all |= code; });
    return all;
  }

 private:
  /// Returns an element's code without its owner's hue.
  CellCode code_of_kind(record::Mark mark) const {
    if (is_input_ ? mark == 0 : !record::was_written(mark)) return cell::unwritten;
    const bool raced = (mark & record::several_writers) != 0 || record::is_written_across_blocks(mark);
    const CellCode kind = is_input_ ? cell::read_only : raced ? cell::several : 0;
    // An element that several blocks read, or update with atomics, has no single owner.
    const bool ownerless = (mark & record::several_blocks) != 0 && record::strongest_access(mark) != Access::write;
    return ownerless ? cell::any_hue | kind : kind;
  }

  void go_to_block_of(Count thread) {
    const Count past_start = thread - block_ * block_size_;
    if (past_start >= 0 && past_start < block_size_) return;
    const bool is_next = past_start > 0 && past_start < 2 * block_size_;
    block_ = is_next ? block_ + 1 : thread / block_size_;
    if (launch_.data.rank > 1 && (!is_next || ++block_idx_.x == launch_.grid.size.x))
      block_idx_ = launch_.grid.size.position(block_);
  }

  const Launch& launch_;
  const PackedMarks& marks_;
  Count elements_;
  Count block_size_;
  bool is_input_;
  const Ranges& unset_;
  Count block_ = 0;
  /// This is kept up to date only if the hue depends on it.
  Dim3 block_idx_{0, 0, 0};
};

/// Calls `visit(places, first_spot)` for each piece of an array's row that the lattice covers.
void for_each_line(const Tiling& tiling, const Lattice& lattice, const auto& visit) {
  const Dim3& size = tiling.tile;
  const Range columns = lattice.columns();
  for (Count y = lattice.rows().begin; y < lattice.rows().end; ++y) {
    for (Count x = columns.begin, end = 0; x < columns.end; x = end) {
      end = std::min(columns.end, (x / size.x + 1) * size.x);
      const Count first = size.number({x % size.x, y % size.y, y / size.y * tiling.slices_across + x / size.x});
      if (first < tiling.count) visit(Range{first, std::min(first + end - x, tiling.count)}, Spot{x, y});
    }
  }
}

/// Returns how the array's plane is set out, and sets `shown.shape`.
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
  // If the threads have about as many slices, each slice of data goes in the same column as its slice of threads.
  const Tiling threads = thread_tiling(launch);
  const bool alike = tiling.tile.z <= threads.size().z && 2 * tiling.tile.z > threads.size().z;
  tiling.slices_across =
      alike ? std::min(threads.slices_across, tiling.tile.z) : slices_across(tiling.size(), 1, launch.data.rank);
  return tiling;
}

Plane plane_of_marks(const Trace& trace, const ShownArray& shown, const Tiling& tiling, const std::stop_token& stop) {
  const auto source = [summary = trace.without_detail(), array = shown.array, use = use_of(shown), unset = shown.unset,
                       tiling](Lattice& lattice) {
    MarkReader reader(summary, array, use, unset);
    for_each_line(tiling, lattice, [&](const Range& line, const Spot& start) {
      const Count shift = start.x - line.begin;
      reader.for_each_code(line, [&](const Range& places, CellCode code) {
        lattice.add({places.begin + shift, places.end + shift}, {start.y, start.y + 1}, code);
      });
    });
  };
  return {tiling, source, stop};
}

Ranges unset_elements(const Trace& trace, const Report& report, std::size_t position) {
  if (!report.race_check || !has(report.findings, FindingKind::uninitialized_read)) return {};
  const Array& array = trace.launch->arrays[position];
  const WatchRecord& watched = report.race_check->watched;
  const auto elements_in = [&](const Range& bytes) {
    return Range{bytes.begin / array.element.bytes,
                 std::min(ceil_div(bytes.end, array.element.bytes), array.elements())};
  };
  Ranges unset;
  for (const Range& bytes :
       watched.unset_uses.contains(array.region) ? array.unset.stretches() : std::vector<Range>()) {
    trace.summary->arrays[position].marks.for_each_kind(elements_in(bytes), [&](record::Mark mark, const Range& run) {
      if (record::strongest_access(mark) == Access::read) unset.add(run);
    });
  }
  const auto left = watched.left_unset.find(array.region);
  if (left == watched.left_unset.end()) return unset;
  for (const auto& [source, results] : left->second.results) {
    Ranges elements;
    for (const Range& bytes : results.stretches()) elements.add(elements_in(bytes));
    unset.add(elements);
  }
  return unset;
}

}  // namespace

std::string_view ShownArray::role() const {
  if (write == Access::none) return read ? "read" : "untouched";
  return write == Access::atomic ? "atomic" : read ? "read and written" : "written";
}

Plane plane_of_elements(const Launch& launch, ShownArray& shown) {
  const Tiling tiling = tiling_of(launch, shown);
  std::vector<CellCode> codes(shown.elements.size());
  std::ranges::transform(shown.elements, codes.begin(), &BlockElement::code);
  return {tiling, [codes = std::move(codes), tiling](Lattice& lattice) {
            for_each_line(tiling, lattice, [&](const Range& line, Spot spot) {
              for (Count place = line.begin; place < line.end; ++place, ++spot.x)
                lattice.add({spot.x, spot.x + 1}, {spot.y, spot.y + 1}, codes[place]);
            });
          }};
}

ShownArray show_global_array(const Trace& trace, const Report& report, std::size_t array, ArrayForm form,
                             const std::stop_token& stop) {
  const Counts& counts = report.counts;
  const Array& described = trace.launch->arrays[array];
  const ArrayCounts& own = counts.arrays[array];
  const auto tried = static_cast<Access>(trace.summary->faults[described.region].access);
  const Access made = own.stored > 0 ? Access::write : own.written.count > 0 ? Access::atomic : Access::none;
  ShownArray shown{.array = array,
                   .item_name = array == counts.main_array ? "" : described.name,
                   .read = own.read > 0 || tried == Access::read,
                   .write = std::max(made, tried == Access::read ? Access::none : tried),
                   .places = own.overrun.count > 0 ? own.overrun.last + 1 : described.elements(),
                   .unset = unset_elements(trace, report, array)};
  if (const Tiling tiling = tiling_of(*trace.launch, shown); form == ArrayForm::plane)
    shown.plane = plane_of_marks(trace, shown, tiling, stop);
  const Count size = shown.chunk_places =
      std::max(least_chunk_places,
               static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(ceil_div(shown.places, most_chunks)))));
  shown.chunks.resize(ceil_div(shown.places, size));
  in_parallel(std::ssize(shown.chunks), ceil_div(places_per_piece, size), [&](int, Count begin, Count end) {
    if (stop.stop_requested()) throw Cancelled();
    MarkReader reader(trace, array, use_of(shown), shown.unset);
    for (Count chunk = begin; chunk < end; ++chunk)
      shown.chunks[chunk] = reader.code_of({chunk * size, std::min((chunk + 1) * size, shown.places)});
  });
  shown.kinds = combined(shown.chunks);
  return shown;
}

CellCode code_of(const Trace& trace, const ShownArray& shown, const Range& places) {
  const Count end = std::min(places.end, shown.places);
  CellCode code = 0;
  if (shown.block) {
    for (Count element = places.begin; element < end; ++element) code |= shown.elements[element].code;
    return code;
  }
  MarkReader reader(trace, shown.array, use_of(shown), shown.unset);
  const Count size = shown.chunk_places;
  const Range whole{ceil_div(places.begin, size), end / size};
  if (whole.begin >= whole.end) return reader.code_of({places.begin, end});
  return reader.code_of({places.begin, whole.begin * size}) | reader.code_of({whole.end * size, end}) |
         combined(std::span(shown.chunks).subspan(whole.begin, whole.end - whole.begin));
}

std::string value_of(const Trace& trace, const ShownArray& shown, Count element) {
  const Array& array = trace.launch->arrays[shown.array];
  if (element >= array.elements() || !array.element.is_one_number()) return "";
  if (shown.block ? (shown.elements[element].code & cell::unset) != 0 : shown.unset.contains(element)) return "?";
  if (array.space == record::Space::shared) {
    const std::optional<std::uint64_t>& bits = shown.elements[element].bits;
    return bits ? value_text(*bits, array.element.number) : "";
  }
  // What an output held before the launch is only gridscope's filling.
  const bool is_filling = !shown.read && !record::was_written(trace.mark_of(shown.array, element));
  try {
    if (is_filling) return "";
    const std::uint64_t bits = trace.final_bits(shown.array, element);
    return array.letter_of(bits).value_or(value_text(bits, array.element.number));
  } catch (const Error&) {
    // The element's explanation gives the reason.
    return "?";
  }
}

std::optional<Count> owner_of(const Trace& trace, const ShownArray& shown, Count element) {
  if (shown.block) return shown.elements[element].owner;
  const record::Mark mark = trace.mark_of(shown.array, element);
  return mark == 0 ? std::nullopt : std::optional(record::owner_of(mark));
}

}  // namespace gridscope
