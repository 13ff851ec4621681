// A strip is an array as one row of cells, folded to fit.
#pragma once

#include <vector>

#include "app/figure/parts/cell_panel.hpp"

namespace gridscope {

/// Cuts [0, places) into at most `most_cells` cells. The elements in `wanted` get their own cells, in that order and as
/// far as they fit, and then their neighbours do.
std::vector<Range> fold_elements(const std::vector<Count>& wanted, Count places, Count most_cells);

struct Strip {
  const ShownArray* shown;
  std::vector<Range> bins;
  Box box;

  Box cell(std::size_t index) const;
  /// Returns the number of the cell that holds the element.
  std::optional<std::size_t> index_of(Count element) const;
  bool is_single(std::size_t index) const { return bins[index].end - bins[index].begin == 1; }
  bool is_folded() const { return std::ssize(bins) < shown->places; }
};

/// Rounds a number that has a fraction, so that it takes less room. Any other text stays as it is.
std::string with_fewer_digits(const std::string& text);

/// Writes in the middle of `box`, at `size` or a little smaller. Text that still does not fit is left out.
void write_in(Pen& pen, const Box& box, Span span, double size);

/// Draws the cells with their values, and adds them to `panel_cells`.
void draw_strip(ViewContext& context, const Strip& strip, double type_size, PanelCells& panel_cells);
/// Writes each cell's index, on the line at `y`.
void draw_indices(ViewContext& context, const Strip& strip, double y, double type_size);
/// Draws the whole array to scale, with nothing folded.
void draw_bar(ViewContext& context, const ShownArray& shown, const Box& box, PanelCells& panel_cells);
/// Writes a name that ends at the right of `box`. The first of `remarks` that fits goes under it, or beside it in a low
/// box.
void name_row(Pen& pen, const Box& box, const std::string& name, const std::vector<std::string>& remarks,
              double type_size);

inline constexpr double left_out_height = 16;
/// Says in the last `left_out_height` of `box` how many arrays were left out, if any were.
void note_left_out(Pen& pen, const Box& box, Count arrays);

/// Returns what the view writes on an element in place of its index, if anything.
std::string content_of(const ViewContext& context, const ShownArray& shown, Count element);

}  // namespace gridscope
