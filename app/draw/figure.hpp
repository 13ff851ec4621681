#pragma once

// A figure is a list of shapes, from back to front. It does not depend on what paints it.

#include <cstdint>
#include <memory>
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

  /// Returns the length of a dash and the gap after it.
  double dash_period() const { return 4 + 3 * width; }
};

struct Rect {
  Box box;
  Colour fill;
  Stroke stroke;
  double radius = 0;
};

/// A path that has a fill must be convex.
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

/// A text is one line. Its anchor is half way up its capitals.
struct Text {
  Spans spans;
  Point anchor;
  double size = 14;
  Align align = Align::left;
  /// Upright text reads from the bottom up.
  bool upright = false;
};

/// A code says what is in a cell. A cell that stands for many threads or elements has the bits of them all.
using CellCode = std::uint16_t;
namespace cell {
/// The low bits are the theme's hues. A thread has its block's hue, and an element has its owner's. `filtered` and
/// `illegal` hide the hues.
constexpr CellCode hue(Count index) { return static_cast<CellCode>(1U << (index % hue_count)); }
inline constexpr CellCode any_hue = (1U << hue_count) - 1;
inline constexpr CellCode filtered = 1U << 4;
inline constexpr CellCode illegal = 1U << 5;
inline constexpr CellCode unwritten = 1U << 6;
/// Several threads write the element.
inline constexpr CellCode several = 1U << 7;
/// The thread is out of bounds, but it runs.
inline constexpr CellCode stray = 1U << 8;
/// The element is read and not written.
inline constexpr CellCode read_only = 1U << 9;
/// The thread is in a divergent warp. This bit hides the hues, and darkens `filtered`.
inline constexpr CellCode divergent = 1U << 10;
/// The element has no value that anything set, or one that is made from such a value. This bit hides the hues.
inline constexpr CellCode unset = 1U << 11;
inline constexpr std::size_t code_count = 2 * std::size_t{unset};
}  // namespace cell

struct Interval {
  double from = 0;
  double to = 0;
  constexpr double middle() const { return (from + to) / 2; }
  constexpr double length() const { return to - from; }
};

enum class CellStyle : std::uint8_t {
  /// The cells stand apart, with no outline.
  tiles,
  /// The cells stand apart, and each has an outline.
  keys,
  /// The cells touch, with a line between them.
  joined,
  /// The cells are too small to tell apart.
  field,
};

/// A lattice holds only the cells that can be seen, and at most about one cell for every two units.
struct Cells {
  /// The intervals are ascending distances from `origin` along `across` and `down`.
  std::vector<Interval> columns;
  std::vector<Interval> rows;
  /// The codes go row by row. The code 0 means that there is no cell.
  std::vector<CellCode> codes;
  CellStyle style = CellStyle::tiles;
  Point origin;
  /// These two directions have unit length. They are slanted on the faces of a volume.
  Point across{1, 0};
  Point down{0, 1};
  /// All colours are multiplied by this, to shade the faces of a volume.
  double light = 1;
};

/// A raster's pixels go row by row. Each is 0xAARRGGBB, and either opaque or 0.
struct Raster {
  Count width = 0;
  Count height = 0;
  std::vector<std::uint32_t> pixels;
};

/// Returns a raster of another size. Pixels that are merged are averaged, and are clear if any is.
Raster resampled(const Raster& raster, Count width, Count height);

/// An image is drawn with sharp pixels.
struct Image {
  Box box;
  std::shared_ptr<const Raster> raster;
};

/// A clip confines the shapes that follow it to a box. A clip without a box ends that.
struct Clip {
  std::optional<Box> box;
};

using Element = std::variant<Rect, Path, Text, Cells, Image, Clip>;
using Figure = std::vector<Element>;

/// Scales the figure about the origin, and then moves it.
Figure transformed(Figure figure, double scale, const Point& shift);

}  // namespace gridscope
