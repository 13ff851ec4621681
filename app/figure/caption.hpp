#pragma once

#include <string>

#include "app/figure/picture.hpp"

namespace gridscope {

/// What the launch is and what happened.
std::string caption_of(const Picture& picture, const Headline& headline);
/// What a figure with these kinds of cell looks like.
std::string alt_text_of(const Picture& picture, CellCode kinds);

}  // namespace gridscope
