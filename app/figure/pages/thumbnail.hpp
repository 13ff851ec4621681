#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

inline constexpr Point thumbnail_size{600, 350};

/// Returns the mapping at `thumbnail_size`, without the text, which would be too small to read.
Figure thumbnail_of(const FigureData& figure_data, const View& view, const Fonts& fonts, const Theme& theme);

}  // namespace gridscope
