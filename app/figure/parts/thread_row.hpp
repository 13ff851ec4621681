// Blocks of threads in a row, folded as a textbook folds them.
#pragma once

#include <vector>

#include "app/figure/parts/cell_panel.hpp"

namespace gridscope {

/// Of the type in a diagram at its natural size.
inline constexpr double index_size = 13;
inline constexpr double thread_row_height = 113;

struct ThreadRow {
  std::vector<PanelCell> threads;
  /// From the first block's frame to the last's.
  Box box;
  double cell_width = 0;
  /// How much larger than natural the type is.
  double scale = 1;
};

/// Draws in `box`, with the names of the rows in its first `label_width`. `thread` is shown if it can be. Heights
/// depend on the box alone, so they stay put while a slider moves; only widths and type follow the launch.
ThreadRow draw_thread_row(ViewContext& context, const Box& box, double label_width, std::optional<Count> thread,
                          double most_scale);

}  // namespace gridscope
