#pragma once

#include <memory>
#include <vector>

#include "app/base/geometry.hpp"
#include "app/platform/fonts/system_fonts.hpp"

struct FT_FaceRec_;  // NOLINT(readability-identifier-naming): FreeType names it.

namespace gridscope {

/// A move and a line have one point, and a curve is a cubic Bézier curve with three.
struct OutlineStep {
  enum class Kind : std::uint8_t { move, line, curve };
  Kind kind;
  std::vector<Point> points;
};

struct GlyphBitmap {
  /// The box is in pixels from the glyph's origin, with y down.
  Box box;
  std::vector<unsigned char> coverage;
};

/// A typeface is one font that FreeType has opened. Its lengths are in ems and are not hinted.
class Typeface {
 public:
  /// FreeType's lengths for the font are in 64ths of a pixel, at 1,024 pixels to the em.
  static constexpr double units_per_em = 64 * 1024;

  explicit Typeface(FontFile font_file);

  const FontFile file;

  FT_FaceRec_* handle() const { return face_.get(); }

  /// The outline starts from the glyph's origin, with y down.
  std::vector<OutlineStep> outline(unsigned glyph) const;
  GlyphBitmap bitmap(unsigned glyph, const Point& pixels_per_em) const;

 private:
  std::shared_ptr<FT_FaceRec_> face_;
};

}  // namespace gridscope
