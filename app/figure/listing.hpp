#pragma once

#include "app/analysis/launch_code.hpp"
#include "app/figure/pen.hpp"

namespace gridscope {

/// Highlighted source with its notes at the right, on a card that starts at the top of `box`. The type shrinks a little
/// to fit the box, and the card is as high as it then needs to be. Returns the card.
Box draw_listing(Pen& pen, const Listing& listing, const Box& box);

}  // namespace gridscope
