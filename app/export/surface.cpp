#include "app/export/surface.hpp"

#include "app/export/cell_shapes.hpp"

namespace gridscope {
namespace {

void paint_text(const Text& text, const Fonts& fonts, Surface& surface) {
  const auto is_plain = [&](const Span& span) {
    return fonts.covers(span.text, span.font) && surface.can_write(span.text);
  };
  const Box box = bounds_of(text, fonts);
  Point start{text.upright ? box.right : box.left, box.bottom};
  if (std::ranges::all_of(text.spans, is_plain))
    return surface.draw(text, start, text.upright ? box.height() : box.width());
  for (const Span& span : text.spans) {
    const double length = fonts.width(span.text, span.font, text.size);
    if (!is_plain(span)) {
      surface.draw(PlacedText{span, *fonts.shape(span.text, span.font), start, text.size, text.upright});
    } else if (length > 0) {
      surface.draw(Text{.spans = {span}, .size = text.size, .upright = text.upright}, start, length);
    }
    start = start + (text.upright ? Point{0, -length} : Point{length, 0});
  }
}

}  // namespace

std::optional<std::pair<double, double>> Outlines::dashes() const {
  if (dot_spacing > 0) return std::pair(0.0, dot_spacing);
  const double period = stroke.dash_period();
  return stroke.dashed ? std::optional(std::pair(period * 0.6, period * 0.4)) : std::nullopt;
}

void paint(const Artwork& artwork, Surface& surface, std::size_t most_runs) {
  const Theme& theme = theme_named(artwork.style.theme);
  if (!artwork.style.transparent)
    surface.draw(Rect{.box = {0, 0, artwork.page.size.x, artwork.page.size.y}, .fill = theme.paper});
  bool clipped = false;
  for (const Element& element : artwork.page.figure) {
    if (const auto* rect = std::get_if<Rect>(&element)) surface.draw(*rect);
    if (const auto* path = std::get_if<Path>(&element))
      surface.draw(Outlines{{path->points}, path->closed, path->fill, path->stroke});
    if (const auto* cells = std::get_if<Cells>(&element)) draw_cells(*cells, theme, most_runs, surface);
    if (const auto* image = std::get_if<Image>(&element)) surface.draw(*image);
    if (const auto* text = std::get_if<Text>(&element)) paint_text(*text, artwork.fonts, surface);
    if (const auto* clip = std::get_if<Clip>(&element)) {
      if (clipped) surface.end_clip();
      if (clip->box) surface.begin_clip(*clip->box);
      clipped = clip->box.has_value();
    }
  }
}

}  // namespace gridscope
