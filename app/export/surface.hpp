#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/figure/pages/page.hpp"

namespace gridscope {

/// These polygons or polylines are all drawn alike.
struct Outlines {
  std::vector<std::vector<Point>> paths;
  bool closed = false;
  Colour fill;
  Stroke stroke;
  /// If this is not 0, the stroke is a row of round dots this far apart.
  double dot_spacing = 0;

  /// Returns the lengths of a dash and of the gap after it, if the stroke has any.
  std::optional<std::pair<double, double>> dashes() const;
};

/// This is one span of a text, shaped and placed on the page.
struct PlacedText {
  const Span& span;
  const ShapedText& shaped;
  /// The baseline begins at `start`.
  Point start;
  double size;
  bool upright;
};

/// Each file format has a surface that draws these shapes. Lengths are in a figure's units.
class Surface {
 public:
  virtual ~Surface() = default;
  virtual void draw(const Rect& rect) = 0;
  virtual void draw(const Outlines& outlines) = 0;
  virtual void draw(const Image& image) = 0;
  /// `start` is the beginning of the baseline, and `length` the width that the text was laid out with.
  virtual void draw(const Text& text, const Point& start, double length) = 0;
  virtual void draw(const PlacedText& text) = 0;
  /// Returns whether the format's own fonts have all characters of the text. If they do not, the text is drawn shaped.
  virtual bool can_write(std::string_view /*text*/) const { return true; }
  /// These two come in pairs, and do not nest.
  virtual void begin_clip(const Box& box) = 0;
  virtual void end_clip() = 0;
};

/// An artwork is a page with all else that its file needs.
struct Artwork {
  const Page& page;
  const FigureStyle& style;
  const Fonts& fonts;
  /// A PNG or an SVG carries this scene file.
  std::string scene;
};

/// A lattice that would take more than `most_runs` rectangles is drawn with its blocks' colours merged.
void paint(const Artwork& artwork, Surface& surface, std::size_t most_runs = 30'000);

}  // namespace gridscope
