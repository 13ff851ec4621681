#include "app/ui/gl/painter.hpp"

#include <imgui_internal.h>

#include "app/draw/unicode.hpp"

namespace gridscope::ui {
namespace {

ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }

ImVec2 rounded(const ImVec2& point) { return {std::round(point.x), std::round(point.y)}; }

void add_dashes(const ImVec2& from, const ImVec2& to, ImU32 colour, float width, float period) {
  const float length = std::hypot(to.x - from.x, to.y - from.y);
  const int count = std::max(1, static_cast<int>(std::lround(length / period)));
  const auto along = [&](float dashes) {
    const float share = std::clamp(dashes / static_cast<float>(count), 0.0F, 1.0F);
    return ImVec2(std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share));
  };
  // Each end has half a dash, so that corners are drawn.
  for (int dash = 0; dash <= count; ++dash) {
    const std::array points = {along(static_cast<float>(dash) - 0.3F), along(static_cast<float>(dash) + 0.3F)};
    canvas().AddPolyline(points.data(), points.size(), colour, width);
  }
}

}  // namespace

ImU32 packed(const Colour& colour) {
  return IM_COL32(colour.red(), colour.green(), colour.blue(), static_cast<int>(std::lround(colour.alpha * 255)));
}

Painter::Painter(const Fonts& fonts) : metrics_(fonts) {
  for (const Font each : all_fonts) {
    fonts_[static_cast<std::size_t>(each)] = ImGui::GetIO().Fonts->AddFontFromFileTTF(font_file(each).c_str());
    shaped_.extend_last_font(each);
  }
  ImGui::GetIO().FontDefault = font(Font::sans);
}

void Painter::begin_frame(const Theme& theme, double unit) {
  unit_ = unit;
  cells_.begin_frame(theme, unit);
  images_.begin_frame();
}

void Painter::paint(const Figure& figure, double opacity) {
  opacity_ = opacity;
  for (const Element& element : figure) paint(element);
  opacity_ = 1;
}

void Painter::paint(const Element& element) {
  std::visit([this](const auto& shape) { paint_shape(shape); }, element);
}

float Painter::font_size(Font which, double size) const {
  return std::max(1.0F, std::floor(pixels(size * metrics_.line_height(which))));
}

ImU32 Painter::ink(const Colour& colour) const { return packed(colour.faded(colour.alpha * opacity_)); }

void Painter::paint_shape(const Rect& rect) const {
  const ImVec2 low = rounded(pixels(rect.box.origin()));
  const ImVec2 far = rounded(pixels(rect.box.origin() + rect.box.size()));
  const ImVec2 high{std::max(far.x, low.x + 1), std::max(far.y, low.y + 1)};
  canvas().AddRectFilled(low, high, ink(rect.fill), pixels(rect.radius));
  canvas().AddRect(low, high, ink(rect.stroke.colour), pixels(rect.radius), std::max(1.0F, pixels(rect.stroke.width)));
}

void Painter::paint_shape(const Path& path) const {
  std::vector<ImVec2> points;
  double area = 0;
  for (std::size_t i = 0; i < path.points.size(); ++i) {
    points.push_back(pixels(path.points[i]));
    area += cross(path.points[i], path.points[(i + 1) % path.points.size()]);
  }
  // ImGui smooths a filled edge properly only if it runs clockwise.
  if (area < 0) std::ranges::reverse(points);
  const auto count = static_cast<int>(points.size());
  canvas().AddConvexPolyFilled(points.data(), count, ink(path.fill));
  const ImU32 colour = ink(path.stroke.colour);
  const float width = std::max(1.0F, pixels(path.stroke.width));
  if (!path.stroke.dashed)
    return canvas().AddPolyline(points.data(), count, colour, width, path.closed ? ImDrawFlags_Closed : 0);
  for (int i = 0; i < (path.closed ? count : count - 1); ++i) {
    add_dashes(points[i], points[(i + 1) % count], colour, width, pixels(path.stroke.dash_period()));
  }
}

float Painter::width_of(const Span& span, double size) const {
  const float line = font_size(span.font, size);
  if (metrics_.covers(span.text, span.font))
    return font(span.font)->CalcTextSizeA(line, FLT_MAX, 0, valid_utf8(span.text).c_str()).x;
  return static_cast<float>(metrics_.width(span.text, span.font, line / metrics_.line_height(span.font)));
}

std::vector<CharacterPlace> Painter::character_places(const Spans& line, double size) const {
  std::vector<CharacterPlace> places;
  Count byte = 0;
  double x = 0;
  for (const Span& span : line) {
    // `paint_shape` starts each span on a whole pixel.
    double left = std::round(x) / unit_;
    if (metrics_.covers(span.text, span.font)) {
      for (Count at = 0, length = 0; at < std::ssize(span.text); at += length) {
        length = ImTextCountUtf8BytesFromChar(&span.text[at], span.text.data() + span.text.size());
        const double width = width_of({span.text.substr(at, length), span.font}, size) / unit_;
        places.push_back({{byte + at, byte + at + length}, left, left + width});
        left += width;
      }
    } else {
      const double em = font_size(span.font, size) / metrics_.line_height(span.font) / unit_;
      const std::shared_ptr<const ShapedText> shaped = metrics_.shape(span.text, span.font);
      for (const Cluster& cluster : shaped->clusters)
        places.push_back({{byte + cluster.bytes.begin, byte + cluster.bytes.end},
                          left + cluster.start * em,
                          left + cluster.end * em});
    }
    byte += std::ssize(span.text);
    x += width_of(span, size);
  }
  return places;
}

void Painter::paint_shape(const Text& text) {
  float width = 0;
  for (const Span& span : text.spans) width += width_of(span, text.size);
  const ImVec2 anchor = rounded(pixels(text.anchor));
  float x = pixels(text.anchor.x) - (text.align == Align::left ? 0 : text.align == Align::centre ? width / 2 : width);
  const float baseline = std::round(pixels(text.anchor.y + text.size * Fonts::cap_height / 2));

  ImDrawList& list = canvas();
  const int first_vertex = list.VtxBuffer.Size;
  // Upright text is written level and then turned, so it must not be cut off where it first lies.
  if (text.upright) list.PushClipRect({-1e5F, -1e5F}, {1e5F, 1e5F});
  for (const Span& span : text.spans) {
    const float size = font_size(span.font, text.size);
    if (metrics_.covers(span.text, span.font)) {
      const float top = baseline - font(span.font)->GetFontBaked(size)->Ascent;
      list.AddText(font(span.font), size, {std::round(x), top}, ink(span.colour), valid_utf8(span.text).c_str());
    } else {
      shaped_.paint(list, *metrics_.shape(span.text, span.font), span.font, size, {std::round(x), baseline},
                    ink(span.colour));
    }
    x += width_of(span, text.size);
  }
  if (!text.upright) return;
  list.PopClipRect();
  for (int i = first_vertex; i < list.VtxBuffer.Size; ++i) {
    ImVec2& at = list.VtxBuffer[i].pos;
    at = {anchor.x + (at.y - anchor.y), anchor.y - (at.x - anchor.x)};
  }
}

void Painter::paint_shape(const Cells& cells) { cells_.add(canvas(), cells, opacity_); }

void Painter::paint_shape(const Image& image) {
  const ImVec2 low = rounded(pixels(image.box.origin()));
  const ImVec2 high = rounded(pixels(image.box.origin() + image.box.size()));
  if (high.x <= low.x || high.y <= low.y) return;
  const GLuint texture =
      images_.texture_of(image.raster, static_cast<int>(high.x - low.x), static_cast<int>(high.y - low.y));
  canvas().AddImage(texture, low, high, {0, 0}, {1, 1}, ink(opaque(0xffffff)));
}

void Painter::paint_shape(const Clip& clip) {
  if (clipped_) canvas().PopClipRect();
  clipped_ = clip.box.has_value();
  if (clip.box)
    canvas().PushClipRect(rounded(pixels(clip.box->origin())), rounded(pixels(clip.box->origin() + clip.box->size())),
                          true);
}

}  // namespace gridscope::ui
