#include "app/draw/fonts.hpp"

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>
#include <raqm.h>
#include <utf8.h>

#include <set>

#include "app/base/error.hpp"
#include "app/draw/unicode.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace {

constexpr std::size_t most_remembered_texts = 8192;
/// ImGui's text input gives a tab this width.
constexpr int spaces_per_tab = 4;

/// `typefaces` has an entry for each character.
ShapedText shape_with(std::string text, const std::vector<const Typeface*>& typefaces, raqm_direction_t direction) {
  ShapedText shaped{std::move(text)};
  std::vector<std::uint32_t> characters;
  std::vector<Count> offsets;
  for (auto next = shaped.text.begin(); next != shaped.text.end();) {
    offsets.push_back(next - shaped.text.begin());
    const char32_t character = utf8::unchecked::next(next);
    characters.push_back(is_control(character) ? ' ' : character);
  }
  const std::unique_ptr<raqm_t, void (*)(raqm_t*)> raqm(raqm_create(), raqm_destroy);
  raqm_set_text(raqm.get(), characters.data(), characters.size());
  raqm_set_par_direction(raqm.get(), direction);
  for (std::size_t i = 0; i < typefaces.size(); ++i)
    raqm_set_freetype_face_range(raqm.get(), typefaces[i]->handle(), i, 1);
  raqm_set_freetype_load_flags(raqm.get(), FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP);
  // Without these features a word is as wide in a shaped line as in a plain one.
  for (const char* feature : {"-kern", "-liga"}) raqm_add_font_feature(raqm.get(), feature, -1);
  if (!raqm_layout(raqm.get())) return shaped;
  shaped.right_to_left = raqm_get_par_resolved_direction(raqm.get()) == RAQM_DIRECTION_RTL;

  std::size_t count = 0;
  const raqm_glyph_t* const glyphs = raqm_get_glyphs(raqm.get(), &count);
  std::set<Count> starts = {std::ssize(shaped.text)};
  for (const raqm_glyph_t& glyph : std::span(glyphs, count)) starts.insert(offsets[glyph.cluster]);
  for (const raqm_glyph_t& glyph : std::span(glyphs, count)) {
    const Count byte = offsets[glyph.cluster];
    if (shaped.clusters.empty() || shaped.clusters.back().bytes.begin != byte)
      shaped.clusters.push_back(
          {{byte, *starts.upper_bound(byte)}, shaped.width, shaped.width, typefaces[glyph.cluster]});
    Cluster& cluster = shaped.clusters.back();
    cluster.glyphs.push_back(
        {glyph.index,
         {shaped.width + glyph.x_offset / Typeface::units_per_em, -glyph.y_offset / Typeface::units_per_em}});
    shaped.width += glyph.x_advance / Typeface::units_per_em * (shaped.text[byte] == '\t' ? spaces_per_tab : 1);
    const bool reversed = raqm_get_direction_at_index(raqm.get(), glyph.cluster) == RAQM_DIRECTION_RTL;
    (reversed ? cluster.start : cluster.end) = shaped.width;
  }
  return shaped;
}

}  // namespace

std::filesystem::path font_file(Font font) {
  constexpr std::array names = {"IBMPlexSans-Regular.ttf", "IBMPlexSans-SemiBold.ttf", "SourceCodePro-Regular.ttf",
                                "SourceCodePro-Semibold.ttf"};
  return resource_path("fonts") / names[static_cast<std::size_t>(font)];
}

Fonts::Fonts() {
  for (const Font font : all_fonts) {
    Metrics& metrics = metrics_[static_cast<std::size_t>(font)];
    metrics.typeface = &open({font_file(font)});
    FT_Face face = metrics.typeface->handle();
    const double em = face->units_per_EM;
    metrics.line_height = (face->ascender - face->descender) / em;
    FT_UInt glyph = 0;
    for (FT_ULong code = FT_Get_First_Char(face, &glyph); glyph != 0; code = FT_Get_Next_Char(face, code, &glyph)) {
      FT_Fixed advance = 0;
      FT_Get_Advance(face, glyph, FT_LOAD_NO_SCALE, &advance);
      metrics.advances[static_cast<char32_t>(code)] = static_cast<double>(advance) / em;
    }
  }
}

std::optional<double> Fonts::unshaped_width(std::string_view text, Font font) const {
  const auto& advances = metrics_[static_cast<std::size_t>(font)].advances;
  double ems = 0;
  for (const char32_t character : utf8::utf8to32(valid_utf8(text))) {
    const auto found = advances.find(character);
    if (found == advances.end() && !is_control(character)) return std::nullopt;
    ems += found == advances.end() ? 1 : found->second;
  }
  return ems;
}

bool Fonts::covers(std::string_view text, Font font) const {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) || unshaped_width(text, font);
}

double Fonts::width(std::string_view text, Font font, double size) const {
  const std::optional<double> ems = unshaped_width(text, font);
  return (ems ? *ems : shape(text, font)->width) * size;
}

const Typeface& Fonts::open(const FontFile& file) const { return typefaces_.try_emplace(file, file).first->second; }

const Typeface& Fonts::typeface_for(char32_t character, Font font) const {
  const Metrics& own = metrics_[static_cast<std::size_t>(font)];
  if (own.advances.contains(character) || is_control(character) || is_invisible(character)) return *own.typeface;
  for (const Metrics& other : metrics_) {
    if (other.advances.contains(character)) return *other.typeface;
  }
  if (!system_) system_.emplace();
  const Weight weight = font == Font::sans || font == Font::mono ? Weight::regular : Weight::bold;
  const std::optional<FontFile> file = system_->font_with(character, weight);
  try {
    return file ? open(*file) : *own.typeface;
  } catch (const Error&) {
    // The font was removed or damaged after it was listed. The character becomes a box.
    return *own.typeface;
  }
}

std::shared_ptr<const ShapedText> Fonts::shape(std::string_view text, Font font) const {
  std::pair key{font, valid_utf8(text)};
  if (const auto found = shaped_.find(key); found != shaped_.end()) return found->second;
  std::vector<const Typeface*> typefaces;
  for (const char32_t character : utf8::utf8to32(key.second)) {
    // A joiner has its effect only in the font of the letters around it.
    const bool joins = is_invisible(character) && !typefaces.empty();
    typefaces.push_back(joins ? typefaces.back() : &typeface_for(character, font));
  }
  if (shaped_.size() == most_remembered_texts) shaped_.clear();
  return shaped_[key] = std::make_shared<const ShapedText>(
             shape_with(key.second, typefaces, is_mono(font) ? RAQM_DIRECTION_LTR : RAQM_DIRECTION_DEFAULT));
}

}  // namespace gridscope
