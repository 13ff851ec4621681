#pragma once

// These functions hide what the audience should not see yet, while a picture is built up or a question is open.

#include "app/figure/focus.hpp"

namespace gridscope {

CellCode staged(CellCode code, Item::Kind kind, const View& view);
std::vector<CellCode> staged(std::vector<CellCode> codes, Item::Kind kind, const View& view);
Explanation staged(Explanation explanation, const View& view);
/// The user may have chosen the thread in focus. Otherwise it is the example, which would give the answer away.
enum class FocusOn : std::uint8_t { example, choice };
Focus staged(Focus focus, FocusOn on, const View& view);

/// Returns the kinds of cell that the legend explains.
CellCode kinds_shown(const FigureData& figure_data, const FigureData* pinned, const View& view);

/// Returns the open question, or says what this stage adds. The last stage has the launch's own headline.
Headline staged_headline(const FigureData& figure_data, const View& view);

}  // namespace gridscope
