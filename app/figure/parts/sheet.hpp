// A sheet draws part of an array as a plain grid, or as an image, for other things to be marked on.
#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

struct Sheet {
  /// This is a position in the launch's arrays.
  std::size_t array;
  /// A row of the array has this many elements, and a cell stands for `each`, as a pixel does for its channels.
  Count pitch;
  Count each = 1;
  /// These cells are shown. The slices of a volume stand one under another.
  Range columns;
  Range rows;
  Box box;

  Point cells() const { return {real(columns.end - columns.begin), real(rows.end - rows.begin)}; }
  Point cell() const { return {box.width() / cells().x, box.height() / cells().y}; }
  Spot spot_of(Count element) const { return {element % pitch / each, element / pitch}; }
  bool shows(Count element) const;
  Box box_of(const Range& across, const Range& down) const;
  Box box_of(Count element) const;
  /// Returns few boxes that together cover the elements in view.
  std::vector<Box> boxes_of(std::vector<Count> elements) const;
  /// Makes the sheet as large as it can be with its top at that of `room`, and centres it there. Cells are square,
  /// unless that would leave the sheet a hairline.
  void fit(const Box& room, double largest_cell);
};

/// The sheet shows the whole array, and has no box yet.
Sheet sheet_of(const Launch& launch, std::size_t array, const Shape& shape);

/// Draws the lines between the cells, if those are large enough.
void rule_sheet(Pen& pen, const Sheet& sheet, const Colour& colour);
/// Writes each text in the cell of its element, all at one size, unless that would be too small.
void write_in_sheet(Pen& pen, const Sheet& sheet, const std::vector<std::pair<Count, Span>>& texts);
/// Lets the user point at the elements of a global array.
void add_sheet_panel(ViewContext& context, const Sheet& sheet);

/// Draws the blocks over an image whose pixels are the threads' places, and the threads past its edges beside it.
void draw_blocks_over(ViewContext& context, const Sheet& sheet);
/// Returns how many cells the grid of threads reaches past such an image, as far as that is drawn.
Point overhang_of(const FigureData& figure_data, const Sheet& sheet);

}  // namespace gridscope
