#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

inline constexpr Point thumbnail_size{600, 350};

/// Returns the view that stands for a lesson's own in the gallery.
View thumbnail_view(const View& view);
/// Returns that view at `thumbnail_size`, without the text that would be too small to read.
Figure thumbnail_of(const FigureData& figure_data, const View& view, const Fonts& fonts, const Theme& theme);

}  // namespace gridscope
