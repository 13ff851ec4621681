// A cell panel takes the pointer for a diagram whose cells are placed one by one.
#pragma once

#include <string>
#include <vector>

#include "app/figure/layout.hpp"

namespace gridscope {

/// A cell holds one thread or element, or a run of them.
struct PanelCell {
  Item::Kind kind;
  /// These are the numbers of the cell's items.
  Range numbers;
  Box box;
  std::string array;

  bool single() const { return numbers.end - numbers.begin == 1; }
};

/// A link is an arrow that is drawn in full only while its thread or its element is in focus.
struct Link {
  Count thread;
  Item element;
  Point from;
  Point to;
  bool reads;
  /// This cell gets a ring along with the arrow. Pointing at it picks the thread.
  std::optional<Box> result;
};

struct PanelCells {
  std::vector<PanelCell> cells;
  /// A bar shows a whole array to scale.
  std::vector<PanelCell> bars;
  std::vector<Link> links;
};

void add_cell_panel(Layout& layout, const Box& box, PanelCells panel_cells);

}  // namespace gridscope
