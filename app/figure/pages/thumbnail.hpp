#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

inline constexpr Point thumbnail_size{600, 350};

/// The drawing alone, at `thumbnail_size`, with no text that would be unreadable when that is shrunk.
Figure thumbnail_of(const FigureData& figure_data, const View& view, const Fonts& fonts, const Theme& theme);

}  // namespace gridscope
