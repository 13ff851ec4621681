#include "app/figure/plane/plane.hpp"

#include <bit>
#include <utility>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"

namespace gridscope {
namespace {

/// A view of up to this many cells, or parts of them, is gathered well within a frame.
constexpr Count quick_parts = Count{1} << 20;
constexpr Count coarsest_parts = 256;
constexpr Count cells_per_piece = Count{1} << 21;

Count length_of(const Range& bin) { return bin.end - bin.begin; }
Count covered(const std::vector<Range>& bins) { return bins.back().end - bins.front().begin; }

Count longest(const std::vector<Range>& bins) { return length_of(std::ranges::max(bins, {}, length_of)); }

/// Cuts an axis into about `count` parts, or up to twice as many. Each part for half the count is a union of these.
std::vector<Range> parts_along(const Tiling& tiling, int axis, Count count) {
  const Count cells = axis == 0 ? tiling.width() : tiling.height();
  const auto wanted = std::bit_ceil(static_cast<std::uint64_t>(ceil_div(cells, count)));
  // A part is a whole number of cells, blocks or slices, and it never crosses the edge of a larger one of those.
  Count unit = 1;
  Count within = cells;
  for (const Count size : {tiling.tile[axis], tiling.size()[axis]}) {
    if (std::cmp_less_equal(size, wanted)) unit = size;
    if (std::cmp_greater(size, wanted)) within = std::min(within, size);
  }
  const Count length = static_cast<Count>(std::bit_floor(wanted / unit)) * unit;
  std::vector<Range> parts;
  for (Count begin = 0; begin < cells; begin = parts.back().end)
    parts.push_back({begin, std::min(begin + length, (begin / within + 1) * within)});
  return parts;
}

}  // namespace

CellCode combined(std::span<const CellCode> codes) {
  CellCode all = 0;
  for (const CellCode code : codes) all |= code;
  return all;
}

Plane::Plane(const Tiling& how, Source source, const std::stop_token& stop) : tiling(how), source_(std::move(source)) {
  const Count cells = tiling.width() * tiling.height();
  // A large plane gets a finer first copy, which keeps down the cells that a view must take from the record.
  for (Count count = cells > Count{1} << 26 ? 4096 : 2048; count >= coarsest_parts; count /= 2) {
    Merged next{{parts_along(tiling, 0, count), parts_along(tiling, 1, count)}};
    const auto& [columns, rows] = next.parts;
    next.codes = merged_.empty() ? from_source(columns, rows, stop) : merged_.back().gather(columns, rows);
    if (std::ssize(merged_.emplace_back(std::move(next)).codes) <= quick_parts) break;
  }
}

CellCode Plane::kinds() const { return merged_.empty() ? 0 : combined(merged_.back().codes); }

std::vector<CellCode> Plane::from_source(const std::vector<Range>& columns, const std::vector<Range>& rows,
                                         const std::stop_token& stop) const {
  std::vector<CellCode> codes(columns.size() * rows.size());
  const Count piece = ceil_div(cells_per_piece, covered(columns) * length_of(rows.front()));
  in_parallel(std::ssize(rows), piece, [&](int, Count begin, Count end) {
    if (stop.stop_requested()) throw Cancelled();
    Lattice lattice(columns, std::span(rows).subspan(begin, end - begin),
                    std::span(codes).subspan(begin * columns.size()));
    source_(lattice);
  });
  return codes;
}

std::vector<CellCode> Plane::gather(const std::vector<Range>& columns, const std::vector<Range>& rows) const {
  if (columns.empty() || rows.empty()) return {};
  const Merged* chosen = nullptr;
  for (const Merged& merged : merged_) {
    // No part is longer than the first.
    const Count across = length_of(merged.parts[0].front());
    const Count down = length_of(merged.parts[1].front());
    const bool blurs = across > longest(columns) || down > longest(rows);
    if (blurs || (across * down > 1 && covered(columns) * covered(rows) <= quick_parts)) break;
    chosen = &merged;
    if (covered(columns) / across * (covered(rows) / down) <= quick_parts) break;
  }
  return chosen != nullptr ? chosen->gather(columns, rows) : from_source(columns, rows, {});
}

std::vector<Range> Plane::Merged::parts_of(int axis, const std::vector<Range>& bins) const {
  const std::vector<Range>& own = parts[axis];
  std::vector<Range> found;
  Count part = std::ranges::upper_bound(own, bins.front().begin, {}, &Range::end) - own.begin();
  for (const Range& bin : bins) {
    if (own[part].end <= bin.begin) ++part;
    const Count first = part;
    while (own[part].end < bin.end) ++part;
    found.push_back({first, part + 1});
  }
  return found;
}

std::vector<CellCode> Plane::Merged::gather(const std::vector<Range>& columns, const std::vector<Range>& rows) const {
  const std::vector<Range> across = parts_of(0, columns);
  const Count first = across.front().begin;
  const Count length = covered(across);
  const Count stride = std::ssize(parts[0]);
  std::vector<CellCode> gathered(columns.size() * rows.size());
  CellCode* next = gathered.data();
  // Rows are merged first, because that runs at the speed of memory.
  std::vector<CellCode> line;
  for (const Range& down : parts_of(1, rows)) {
    const CellCode* source = &codes[down.begin * stride + first];
    line.assign(source, source + length);
    CellCode* const into = line.data();
    for (Count y = down.begin + 1; y < down.end; ++y) {
      source += stride;
      for (Count x = 0; x < length; ++x) into[x] |= source[x];
    }
    for (const Range& column : across) {
      // Most columns have one or two parts.
      CellCode code = into[column.begin - first] | into[column.end - 1 - first];
      for (Count x = column.begin + 1; x < column.end - 1; ++x) code |= into[x - first];
      *next++ = code;
    }
  }
  return gathered;
}

}  // namespace gridscope
