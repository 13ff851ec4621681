#include "app/draw/fonts.hpp"

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>
#include <utf8.h>

#include <memory>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope {

std::filesystem::path font_file(Font font) {
  constexpr std::array names = {"IBMPlexSans-Regular.ttf", "IBMPlexSans-SemiBold.ttf", "SourceCodePro-Regular.ttf",
                                "SourceCodePro-Semibold.ttf"};
  return resource_path("fonts") / names[static_cast<std::size_t>(font)];
}

Fonts::Fonts() {
  FT_Library handle = nullptr;
  if (FT_Init_FreeType(&handle) != 0) throw Error("FreeType could not start.");
  // The library owns its faces.
  const std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)> library(handle, FT_Done_FreeType);
  for (const Font font : all_fonts) {
    FT_Face face = nullptr;
    const std::string file = font_file(font).string();
    if (FT_New_Face(handle, file.c_str(), 0, &face) != 0) throw Error("The font {} cannot be read.", file);
    Face& measured = faces_[static_cast<std::size_t>(font)];
    const double em = face->units_per_EM;
    measured.line_height = (face->ascender - face->descender) / em;
    FT_UInt glyph = 0;
    for (FT_ULong code = FT_Get_First_Char(face, &glyph); glyph != 0; code = FT_Get_Next_Char(face, code, &glyph)) {
      FT_Fixed advance = 0;
      FT_Get_Advance(face, glyph, FT_LOAD_NO_SCALE, &advance);
      measured.advances[static_cast<char32_t>(code)] = static_cast<double>(advance) / em;
    }
  }
}

double Fonts::width(std::string_view text, Font font, double size) const {
  const auto& advances = faces_[static_cast<std::size_t>(font)].advances;
  double ems = 0;
  for (const char32_t code : utf8::utf8to32(utf8::replace_invalid(text))) {
    const auto found = advances.find(code);
    ems += found == advances.end() ? 1 : found->second;
  }
  return ems * size;
}

}  // namespace gridscope
