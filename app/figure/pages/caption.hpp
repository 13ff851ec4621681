#pragma once

#include <string>

#include "app/figure/figure_data.hpp"

namespace gridscope {

/// Says what the launch is and what happened.
std::string caption_of(const FigureData& figure_data, const Headline& headline);
/// Says what a figure with these kinds of cell looks like.
std::string alt_text_of(const FigureData& figure_data, CellCode kinds);

}  // namespace gridscope
