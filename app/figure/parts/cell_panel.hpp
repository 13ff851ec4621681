// The panel of a diagram whose cells are placed one by one.
#pragma once

#include <string>
#include <vector>

#include "app/figure/layout.hpp"

namespace gridscope {

/// One cell: a thread or an element, or a run of them.
struct PanelCell {
  Item::Kind kind;
  /// As items are numbered.
  Range numbers;
  Box box;
  std::string array;

  bool single() const { return numbers.end - numbers.begin == 1; }
};

/// An arrow that is drawn in full only while its thread or its element is in focus.
struct Link {
  Count thread;
  Item element;
  Point from;
  Point to;
  bool reads;
  /// A cell to ring then, and to take the pointer for the thread.
  std::optional<Box> result;
};

struct PanelCells {
  std::vector<PanelCell> cells;
  /// Whole arrays to scale.
  std::vector<PanelCell> bars;
  std::vector<Link> links;
};

void add_cell_panel(Layout& layout, const Box& box, PanelCells slots);

}  // namespace gridscope
