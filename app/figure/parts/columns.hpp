// Rows of cells that line up, as a warp's lanes do.
#pragma once

#include <functional>

#include "app/figure/layout.hpp"

namespace gridscope {

/// Below this width the views set their parts one under another.
inline constexpr double roomy_width = 640;

/// A thread that is there and takes no part.
inline constexpr CellCode resting = cell::hue(0) | cell::read_only;

struct Columns {
  double left = 0;
  double pitch = 1;
  Count count = 0;

  /// As many as fit in `box`, none wider than `widest`, from its left.
  static Columns in(const Box& box, Count count, double widest = 1e9) {
    return {box.left, std::min(box.width() / real(std::max<Count>(count, 1)), widest), count};
  }
  double middle(Count column) const { return left + (real(column) + 0.5) * pitch; }
  double right() const { return left + real(count) * pitch; }
  Box box(Count column, const Interval& row) const {
    return {left + real(column) * pitch, row.from, left + real(column + 1) * pitch, row.to};
  }
};

constexpr Interval rows_of(const Box& box) { return {box.top, box.bottom}; }

/// `codes` has whole rows, which share `rows` evenly. Cells too small to see are merged.
void draw_cell_rows(Pen& pen, const Columns& columns, const Interval& rows, std::span<const CellCode> codes,
                    CellStyle style = CellStyle::keys);

/// One in each cell, all at one size, or none if that would be too small. Returns whether they were written.
bool write_in_cells(Pen& pen, const Columns& columns, const Interval& row, const Spans& texts, double largest = 14);

/// Every one that there is room for, in steps that are powers of two.
void number_columns(Pen& pen, const Columns& columns, double y, const std::function<std::string(Count)>& text);

/// The dashed outline of a lane that holds no thread, or of a place that holds nothing.
void draw_vacancy(Pen& pen, const Box& box);

/// At the right of `box`, cut short if it must be.
void name_row(Pen& pen, const Box& box, const Span& name, double size = 13);

/// A warp's 32 lanes under their numbers, each with its threadIdx. `codes` has one for each thread. They can be
/// pointed at.
void draw_lanes(ViewContext& context, Count warp, const Box& box, std::vector<CellCode> codes);

/// Lets the cells of consecutive threads be pointed at.
void add_thread_panel(ViewContext& context, const Columns& columns, const Interval& rows, const Range& threads);

/// A share of a track, from its left.
void draw_bar(Pen& pen, const Box& track, double share, const Colour& colour);

/// The first thread of the warp after that of `thread`, or before, going round at the ends.
Item thread_of_next_warp(const Launch& launch, Count thread, int direction);

}  // namespace gridscope
