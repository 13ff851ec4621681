#pragma once

#include <span>

#include "app/draw/figure.hpp"

namespace gridscope {

/// A lattice gathers the codes of rectangles of cells into bins. A bin is a range of cells that are drawn as one.
class Lattice {
 public:
  /// The bins along each axis must be consecutive. `codes` has a code for each pair of bins, row by row.
  Lattice(std::span<const Range> columns, std::span<const Range> rows, std::span<CellCode> codes)
      : columns_{columns}, rows_{rows}, codes_(codes) {}

  /// These return the cells that the lattice covers.
  Range columns() const { return columns_.cells(); }
  Range rows() const { return rows_.cells(); }

  /// Cells outside the lattice are ignored. Adding is quickest for a rectangle that follows the last one along a row.
  void add(const Range& columns, const Range& rows, CellCode code) {
    const Range across = columns_.bins_of(columns);
    const Range down = rows_.bins_of(rows);
    for (Count row = down.begin; row < down.end; ++row) {
      CellCode* const line = &codes_[row * columns_.bins.size()];
      for (Count column = across.begin; column < across.end; ++column) line[column] |= code;
    }
  }

 private:
  struct Axis {
    std::span<const Range> bins;
    /// The search starts from the bin that was found last.
    Count last = 0;

    Range cells() const { return {bins.front().begin, bins.back().end}; }

    Range bins_of(const Range& cells) {
      const Count begin = std::max(cells.begin, bins.front().begin);
      const Count end = std::min(cells.end, bins.back().end);
      if (begin >= end) return {0, 0};
      if (begin < bins[last].begin) last = std::ranges::upper_bound(bins, begin, {}, &Range::end) - bins.begin();
      while (bins[last].end <= begin) ++last;
      const Count first = last;
      while (bins[last].end < end) ++last;
      return {first, last + 1};
    }
  };

  Axis columns_;
  Axis rows_;
  std::span<CellCode> codes_;
};

}  // namespace gridscope
