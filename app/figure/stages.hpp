#pragma once

// These functions hide what the audience should not see yet, while a picture is built up or a question is open.

#include "app/figure/focus.hpp"

namespace gridscope {

CellCode staged(CellCode code, Item::Kind kind, const View& view);
std::vector<CellCode> staged(std::vector<CellCode> codes, Item::Kind kind, const View& view);
Explanation staged(Explanation explanation, const View& view);
/// `chosen` says that the user pointed at the thread. The example thread would give the answer away.
Focus staged(Focus focus, bool chosen, const View& view);

/// Returns the kinds of cell that the legend explains.
CellCode kinds_shown(const FigureData& figure_data, const FigureData* pinned, const View& view);

/// Returns the open question, or says what this stage adds. The last stage has the launch's own headline.
Headline staged_headline(const FigureData& figure_data, const View& view);

}  // namespace gridscope
