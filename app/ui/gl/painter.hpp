#pragma once

#include <imgui.h>

#include <array>

#include "app/draw/figure.hpp"
#include "app/ui/gl/cell_renderer.hpp"
#include "app/ui/gl/image_textures.hpp"
#include "app/ui/gl/shaped_glyphs.hpp"

namespace gridscope::ui {

/// Characters that are drawn as one share a place in their line.
struct CharacterPlace {
  Range bytes;
  /// Reading enters and leaves the character at these x, in a figure's units from the left end of the line.
  double start;
  double end;
};

/// A painter paints figures into the current ImGui window, and converts between their units and the window's pixels.
class Painter {
 public:
  explicit Painter(const Fonts& fonts);

  void begin_frame(const Theme& theme, double unit);
  void paint(const Figure& figure, double opacity = 1);
  void paint(const Element& element);
  void end_frame() { cells_.upload(); }

  float pixels(double units) const { return static_cast<float>(units * unit_); }
  ImVec2 pixels(const Point& point) const { return {pixels(point.x), pixels(point.y)}; }
  Point units(const ImVec2& point) const { return {point.x / unit_, point.y / unit_}; }

  ImFont* font(Font which) const { return fonts_[static_cast<std::size_t>(which)]; }
  /// Returns ImGui's size for text of `size` units to the em. It is rounded down, because ImGui blurs fractional sizes.
  float font_size(Font which, double size) const;
  /// Returns the width in pixels. It can be a little less than the measured width, because `font_size` rounds down.
  float width_of(const Span& span, double size) const;
  /// The spans must be valid UTF-8.
  std::vector<CharacterPlace> character_places(const Spans& line, double size) const;

 private:
  ImU32 ink(const Colour& colour) const;
  void paint_shape(const Rect& rect) const;
  void paint_shape(const Path& path) const;
  void paint_shape(const Text& text);
  void paint_shape(const Cells& cells);
  void paint_shape(const Image& image);
  void paint_shape(const Clip& clip);

  const Fonts& metrics_;
  std::array<ImFont*, all_fonts.size()> fonts_{};
  ShapedGlyphs shaped_{metrics_};
  CellRenderer cells_;
  ImageTextures images_;
  double unit_ = 1;
  double opacity_ = 1;
  bool clipped_ = false;
};

ImU32 packed(const Colour& colour);

}  // namespace gridscope::ui
