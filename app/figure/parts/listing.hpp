#pragma once

#include "app/analysis/text/launch_code.hpp"
#include "app/draw/pen.hpp"

namespace gridscope {

/// Each line of C++ in its colours.
std::vector<Spans> highlighted(std::string_view source, const Theme& theme);

/// At the right of a row whose first `used` units hold source, in the longest wording that fits.
void draw_line_note(Pen& pen, const LineNote& note, const Box& row, double used, double size);

/// Highlighted source with its notes at the right, on a card that starts at the top of `box`. The type shrinks a little
/// to fit the box, and past that the lines that matter least are left out. Returns the card.
Box draw_listing(Pen& pen, const Listing& listing, const Box& box);

}  // namespace gridscope
