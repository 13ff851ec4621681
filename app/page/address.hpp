#pragma once

// A page's whole state stands in its address, as options that change one of the document's slides.

#include "app/scene/edit/picture_options.hpp"

namespace gridscope::page {

/// The options start from a lecture's step or a lesson's experiment. Both count from 1, and with neither the start is
/// the document's own slide.
struct Start {
  Count step = 0;
  Count experiment = 0;
  bool operator==(const Start&) const = default;
};

struct State {
  Start start;
  Slide slide;
  bool operator==(const State&) const = default;
};

/// A lecture starts at its cover, or at 1 if it has none.
Count first_step(const Document& document);
const Slide& slide_at(const Document& document, const Start& start);

/// An option that cannot be read is left out, and `complaint` then says why.
State state_of(const Document& document, const GivenOptions& options, std::string& complaint);
/// Returns as few options as give this state.
GivenOptions address_of(const Document& document, const State& state);

/// Returns the grid as `--grid` takes it.
std::string grid_text(const GridChoice& grid);

}  // namespace gridscope::page
