#pragma once

#include "app/analysis/text/launch_code.hpp"
#include "app/draw/pen.hpp"

namespace gridscope {

/// Returns each line of C++ in its colours.
std::vector<Spans> highlighted(std::string_view source, const Theme& theme);

/// Writes the longest wording of the note that fits, at the right of a row whose first `used` units hold source.
void draw_line_note(Pen& pen, const LineNote& note, const Box& row, double used, double size);

/// Draws coloured source with its notes on a card at the top of `box`, and returns the card. The text shrinks a little
/// to fit the box. If that is not enough, the lines that matter least are left out.
Box draw_listing(Pen& pen, const Listing& listing, const Box& box);

}  // namespace gridscope
