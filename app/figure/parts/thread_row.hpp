// A thread row shows blocks of threads side by side, folded as in a textbook.
#pragma once

#include <vector>

#include "app/figure/parts/cell_panel.hpp"

namespace gridscope {

inline constexpr double thread_row_height = 113;

struct ThreadRow {
  std::vector<PanelCell> threads;
  /// The box reaches from the first block's frame to the last block's.
  Box box;
  double cell_width = 0;
  /// The text is this many times its natural size.
  double scale = 1;
};

/// Draws in `box`, with the names of the rows in its first `label_width`. `thread` is shown if it can be. Heights
/// depend only on the box, so they do not change while a slider moves.
ThreadRow draw_thread_row(ViewContext& context, const Box& box, double label_width, std::optional<Count> thread,
                          double most_scale);

}  // namespace gridscope
