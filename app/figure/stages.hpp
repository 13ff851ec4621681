#pragma once

// What is held back while a picture is built up, or while a question about it is open.

#include "app/figure/focus.hpp"

namespace gridscope {

CellCode staged(CellCode code, Item::Kind kind, const View& view);
std::vector<CellCode> staged(std::vector<CellCode> codes, Item::Kind kind, const View& view);
Explanation staged(Explanation explanation, const View& view);
/// `chosen` says that the user pointed at the thread; the example thread would give the answer away.
Focus staged(Focus focus, bool chosen, const View& view);

/// The kinds of cell that the legend explains.
CellCode kinds_shown(const FigureData& figure_data, const FigureData* pinned, const View& view);

/// The question, or what this stage adds, or the comparison with `pinned`, or else the launch's own headline.
Headline staged_headline(const FigureData& figure_data, const FigureData* pinned, const View& view);

}  // namespace gridscope
