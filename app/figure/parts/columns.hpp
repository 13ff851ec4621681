// These functions draw rows of cells that line up, as a warp's lanes do.
#pragma once

#include <functional>

#include "app/figure/layout.hpp"

namespace gridscope {

/// Below this width the views put their parts one under another.
inline constexpr double wide_view_width = 640;

/// This code is for a thread or an element that takes no part in what is shown.
inline constexpr CellCode inactive_cell = cell::hue(0) | cell::read_only;

struct Columns {
  double left = 0;
  double pitch = 1;
  Count count = 0;

  /// Divides `box` into `count` columns from its left, none wider than `widest`.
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

/// Writes a text in each cell, all at one size, unless that size is too small. Returns whether it wrote them.
bool write_in_cells(Pen& pen, const Columns& columns, const Interval& row, const Spans& texts,
                    double largest = text_size::body);

/// Labels as many columns as there is room for, in steps that are powers of two.
void number_columns(Pen& pen, const Columns& columns, double y, const std::function<std::string(Count)>& text);

/// Writes each column's own number.
void number_columns(Pen& pen, const Columns& columns, double y);
/// Cuts the top off `names`, and writes "lane" there, beside the numbers of a row of lanes.
void name_lane_numbers(Pen& pen, Box& names);

/// Draws the dashed outline of a lane that holds no thread, or of a place that holds nothing.
void draw_empty_place(Pen& pen, const Box& box);

/// Writes the name at the right of `box`, and cuts it short if it must.
void name_row(Pen& pen, const Box& box, const Span& name, double size = text_size::label);

/// Draws a warp's 32 lanes under their numbers, each with its threadIdx, and adds their panel. `codes` has a code for
/// each thread.
void draw_lanes(ViewContext& context, Count warp, const Box& box, std::vector<CellCode> codes);

/// Lets the user point at the cells of consecutive threads.
void add_thread_panel(ViewContext& context, const Columns& columns, const Interval& rows, const Range& threads);

/// Fills a share of a track, from its left.
void draw_bar(Pen& pen, const Box& track, double share, const Colour& colour);

/// Draws lines across a plot at 0%, 50% and 100%, and names them in `names`.
void draw_percent_axis(Pen& pen, const Box& names, const Box& plot);

/// Returns the first thread of the next or the previous warp. After the last warp comes the first.
Item thread_of_next_warp(const Launch& launch, Count thread, int direction);

}  // namespace gridscope
