#pragma once

// These functions fit a view to a page that has a fixed width and any length.

#include "app/figure/layout.hpp"

namespace gridscope {

constexpr double row_label_width_on(double page_width) {
  return page_width < narrow_width ? 22 : page_width < 800 ? 90 : 100;
}

/// Returns nothing where there is room for the view to choose.
std::optional<Arrangement> arrangement_on(double width, const FigureData& figure_data);

/// Returns the height that the view needs, or its comparison with `pinned` if that is not null.
double body_height(const FigureData& figure_data, const FigureData* pinned, const View& view, double width);

/// Returns how far down the figure reaches.
double bottom_of(const Figure& figure, const Fonts& fonts);

}  // namespace gridscope
