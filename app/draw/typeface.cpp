#include "app/draw/typeface.hpp"

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>

#include "app/base/error.hpp"

namespace gridscope {
namespace {

using Steps = std::vector<OutlineStep>;

Point in_ems(const FT_Vector* point) { return Point{real(point->x), real(-point->y)} * (1 / Typeface::units_per_em); }

int add_step(void* steps, OutlineStep step) {
  static_cast<Steps*>(steps)->push_back(std::move(step));
  return 0;
}

bool load_outline(FT_Face face, unsigned glyph) {
  return FT_Load_Glyph(face, glyph, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) == 0;
}

}  // namespace

Typeface::Typeface(FontFile font_file) : file(std::move(font_file)) {
  FT_Library library = nullptr;
  FT_Face face = nullptr;
  if (FT_Init_FreeType(&library) != 0 || FT_New_Face(library, file.path.c_str(), file.index, &face) != 0) {
    FT_Done_FreeType(library);
    throw Error("The font {} cannot be read.", file.path.string());
  }
  // The library owns the face.
  face_.reset(face, [library](FT_Face) { FT_Done_FreeType(library); });
  FT_Set_Char_Size(face, 0, static_cast<FT_F26Dot6>(units_per_em), 0, 0);
}

std::vector<OutlineStep> Typeface::outline(unsigned glyph) const {
  using Kind = OutlineStep::Kind;
  using To = const FT_Vector*;
  constexpr FT_Outline_Funcs collect = {
      .move_to = [](To end, void* steps) { return add_step(steps, {Kind::move, {in_ems(end)}}); },
      .line_to = [](To end, void* steps) { return add_step(steps, {Kind::line, {in_ems(end)}}); },
      .conic_to =
          [](To control, To end, void* steps) {
            const auto pulled = [&](const Point& from) { return from + (in_ems(control) - from) * (2.0 / 3); };
            const Point start = static_cast<Steps*>(steps)->back().points.back();
            return add_step(steps, {Kind::curve, {pulled(start), pulled(in_ems(end)), in_ems(end)}});
          },
      .cubic_to =
          [](To first, To second, To end, void* steps) {
            return add_step(steps, {Kind::curve, {in_ems(first), in_ems(second), in_ems(end)}});
          }};
  Steps steps;
  if (load_outline(handle(), glyph)) FT_Outline_Decompose(&face_->glyph->outline, &collect, &steps);
  return steps;
}

GlyphBitmap Typeface::bitmap(unsigned glyph, const Point& pixels_per_em) const {
  if (!load_outline(handle(), glyph)) return {};
  FT_GlyphSlot slot = face_->glyph;
  // The matrix has 16 bits of fraction.
  const Point scale = pixels_per_em * (64 / units_per_em * 0x10000);
  const FT_Matrix matrix{std::lround(scale.x), 0, 0, std::lround(scale.y)};
  FT_Outline_Transform(&slot->outline, &matrix);
  if (FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) != 0) return {};
  const FT_Bitmap& image = slot->bitmap;
  const Point corner{real(slot->bitmap_left), real(-slot->bitmap_top)};
  return {{corner.x, corner.y, corner.x + image.pitch, corner.y + image.rows},
          {image.buffer, image.buffer + Count{image.pitch} * image.rows}};
}

}  // namespace gridscope
