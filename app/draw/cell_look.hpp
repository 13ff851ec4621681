#pragma once

// The window's shader and the exports take all colours, marks and sizes of cells from here.

#include "app/draw/figure.hpp"

namespace gridscope {

/// Each kind of cell has a mark as well as a colour. shaders/cells.frag numbers the marks in the same way.
namespace cell_mark {
/// These three are patterns that fill the cell.
inline constexpr unsigned rising_lines = 1;
inline constexpr unsigned falling_lines = 2;
inline constexpr unsigned dots = 4;
/// These three show a fault, in the theme's colour for illegal accesses.
inline constexpr unsigned cross = 8;
inline constexpr unsigned wedge = 16;
inline constexpr unsigned underline = 32;
}  // namespace cell_mark

struct CellLook {
  Colour fill;
  Colour outline;
  Colour pattern;
  unsigned marks = 0;
};

/// Removes the differences between codes that cannot be seen, such as which hues lie under a pattern.
CellCode visible_code(CellCode code);

/// This is the look of one lattice's cells. Its lengths are in a figure's units.
struct LatticeLook {
  /// The lattice must not be empty.
  explicit LatticeLook(const Cells& cells);

  /// `code` must be a visible code other than 0.
  CellLook of(CellCode code, const Theme& theme) const;

  CellStyle style;
  /// All sizes follow from the first cell's shorter side, so that the cells of a lattice look alike.
  double side;
  /// This says whether each cell is a rounded shape of its own. Such cells are never slanted.
  bool apart;
  /// The paper shows between neighbours in a gap of this width.
  double gap;
  double radius;
  double outline_width;

  /// The lines of a pattern are this far apart along x.
  double period;
  double dot_spacing;
  /// This says whether a cell is too small for a mark of its own. The mark is then repeated across the lattice as a
  /// pattern.
  bool marks_repeat;
  double cross_arm;
  /// The middle of the cross is this far in from the lower left corner. With 0, it is in the cell's middle.
  double cross_inset;
  double wedge_side;
  double underline_height;
  static constexpr double pen_width = 1.1;
  static constexpr double dot_width = 1.7;
};

}  // namespace gridscope
