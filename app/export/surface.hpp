#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/figure/pages/page.hpp"

namespace gridscope {

/// Any number of polygons or polylines that are drawn alike.
struct Outlines {
  std::vector<std::vector<Point>> paths;
  bool closed = false;
  Colour fill;
  Stroke stroke;
  /// If not 0, the stroke is round dots this far apart.
  double dot_spacing = 0;

  /// The lengths of a dash and of the gap after it, if the stroke has any.
  std::optional<std::pair<double, double>> dashes() const;
};

/// What a file format must be able to draw, in a figure's units.
class Surface {
 public:
  virtual ~Surface() = default;
  virtual void draw(const Rect& rect) = 0;
  virtual void draw(const Outlines& outlines) = 0;
  /// `start` is the beginning of the baseline, and `length` the width that the text was laid out with.
  virtual void draw(const Text& text, const Point& start, double length) = 0;
  /// These two come in pairs, and do not nest.
  virtual void begin_clip(const Box& box) = 0;
  virtual void end_clip() = 0;
};

/// A page with all that its file needs.
struct Artwork {
  const Page& page;
  const FigureStyle& style;
  const Fonts& fonts;
  /// The scene file that a PNG or an SVG carries.
  std::string scene;
};

/// A lattice that would take more than `most_runs` rectangles is drawn with its blocks' colours merged.
void paint(const Artwork& artwork, Surface& surface, std::size_t most_runs = 30'000);

}  // namespace gridscope
