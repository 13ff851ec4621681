// An array as one row of cells, folded to fit.
#pragma once

#include <vector>

#include "app/figure/parts/cell_panel.hpp"

namespace gridscope {

/// [0, places) in at most `most_cells` cells. As many of `wanted` as fit are shown, in that order, and then their
/// neighbours.
std::vector<Range> fold_elements(const std::vector<Count>& wanted, Count places, Count most_cells);

struct Strip {
  const ShownArray* shown;
  std::vector<Range> bins;
  Box box;

  Box cell(std::size_t index) const;
  /// The cell that is the element, or stands for it.
  std::optional<std::size_t> index_of(Count element) const;
  bool is_single(std::size_t index) const { return bins[index].end - bins[index].begin == 1; }
  bool is_folded() const { return std::ssize(bins) < shown->places; }
};

/// A number with a fraction, rounded to take less room. Any other text stays as it is.
std::string with_fewer_digits(const std::string& text);

/// Writes in the middle of `box` at `size` or a little smaller, and not at all if that does not fit.
void write_in(Pen& pen, const Box& box, Span span, double size);

/// The cells with their values. Adds their slots.
void draw_strip(ViewContext& context, const Strip& strip, double type_size, PanelCells& slots);
/// Each cell's index, on the line at `y`.
void draw_indices(ViewContext& context, const Strip& strip, double y, double type_size);
/// The whole array to scale, with nothing folded.
void draw_bar(ViewContext& context, const ShownArray& shown, const Box& box, PanelCells& slots);
/// A name that ends at the right of `box`, with the first of `remarks` that fits under it if `box` is high enough.
void name_row(Pen& pen, const Box& box, const std::string& name, const std::vector<std::string>& remarks,
              double type_size);

/// What the view writes on an element in place of its index, if anything.
std::string content_of(const ViewContext& context, const ShownArray& shown, Count element);

}  // namespace gridscope
