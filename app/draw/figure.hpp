#pragma once

// A picture as a list of shapes, back to front. It knows nothing of what paints it.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/base/geometry.hpp"
#include "app/draw/fonts.hpp"
#include "app/draw/theme.hpp"

namespace gridscope {

struct Stroke {
  Colour colour;
  double width = 1;
  bool dashed = false;

  /// Of a dash and the gap after it.
  double dash_period() const { return 4 + 3 * width; }
};

struct Rect {
  Box box;
  Colour fill;
  Stroke stroke;
  double radius = 0;
};

/// If it has a fill it must be convex.
struct Path {
  std::vector<Point> points;
  Stroke stroke;
  bool closed = false;
  Colour fill;
};

struct Span {
  std::string text;
  Font font = Font::sans;
  Colour colour;
};

using Spans = std::vector<Span>;

enum class Align : std::uint8_t { left, centre, right };

/// One line. The anchor is half way up its capitals.
struct Text {
  Spans spans;
  Point anchor;
  double size = 14;
  Align align = Align::left;
  /// Reads from the bottom up.
  bool upright = false;
};

/// What is in a cell. One that stands for many threads or elements has the bits of them all, so none is hidden.
using CellCode = std::uint16_t;
namespace cell {
/// The low bits are the theme's hues: a thread of such a block, or an element that one owns.
/// `filtered` and `illegal` cover them.
constexpr CellCode hue(Count index) { return static_cast<CellCode>(1U << (index % hue_count)); }
inline constexpr CellCode any_hue = (1U << hue_count) - 1;
inline constexpr CellCode filtered = 1U << 4;
inline constexpr CellCode illegal = 1U << 5;
inline constexpr CellCode unwritten = 1U << 6;
/// An element that several threads write.
inline constexpr CellCode several = 1U << 7;
/// An out-of-bounds thread that runs all the same.
inline constexpr CellCode stray = 1U << 8;
/// An element that is read and not written.
inline constexpr CellCode read_only = 1U << 9;
/// A thread of a divergent warp. It covers the hues, and darkens `filtered`.
inline constexpr CellCode divergent = 1U << 10;
}  // namespace cell

struct Interval {
  double from = 0;
  double to = 0;
  constexpr double middle() const { return (from + to) / 2; }
  constexpr double length() const { return to - from; }
};

enum class CellStyle : std::uint8_t {
  /// Apart, with no outline.
  tiles,
  /// Apart and outlined.
  keys,
  /// Touching, with a line between.
  joined,
  /// Too small to tell apart.
  field,
};

/// A lattice of cells. It holds only what can be seen, and about a cell for every two units at most.
struct Cells {
  /// Ascending distances from `origin` along `across` and `down`.
  std::vector<Interval> columns;
  std::vector<Interval> rows;
  /// Row by row. 0 is no cell.
  std::vector<CellCode> codes;
  CellStyle style = CellStyle::tiles;
  Point origin;
  /// Of unit length. They are slanted on the faces of a volume.
  Point across{1, 0};
  Point down{0, 1};
  /// 1 is full light.
  double light = 1;

  /// Of a cell; there must be one. Painters choose marks by it.
  double shorter_side() const { return std::min(columns.front().length(), rows.front().length()); }
};

/// Confines the shapes that follow to a box, or frees them.
struct Clip {
  std::optional<Box> box;
};

using Element = std::variant<Rect, Path, Text, Cells, Clip>;
using Figure = std::vector<Element>;

/// The figure scaled about the origin, then moved.
Figure transformed(Figure figure, double scale, const Point& shift);

}  // namespace gridscope
