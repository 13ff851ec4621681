#include "app/ui/gl/shaped_glyphs.hpp"

#include <imgui_internal.h>

#include "app/draw/unicode.hpp"

namespace gridscope::ui {
namespace {

/// ImGui gives its own meaning to some lower codes, such as the space and the tab, and to the last ones.
constexpr ImWchar first_code = 0x100;
constexpr std::size_t most_codes = 0xf000;
/// A glyph has this many texels for each pixel across, so that it can start between two pixels.
constexpr double oversampling = 2;

}  // namespace

ShapedGlyphs::ShapedGlyphs(const Fonts& fonts) : fonts_(fonts), coded_font_(add_source({})) {}

void ShapedGlyphs::extend_last_font(Font font) {
  ImFontConfig config;
  config.MergeMode = true;
  config.FontLoaderFlags = static_cast<unsigned>(font);
  add_source(config);
}

ImFont* ShapedGlyphs::add_source(ImFontConfig config) {
  static const ImFontLoader loader = [] {
    ImFontLoader own;
    own.FontBakedLoadGlyph = load;
    return own;
  }();
  config.FontLoader = &loader;
  ImFont* const font = ImGui::GetIO().Fonts->AddFont(&config);
  font->Sources.back()->FontLoaderData = this;
  return font;
}

ImWchar ShapedGlyphs::code_of(const Key& key) {
  if (keys_.size() == most_codes) {
    keys_.clear();
    codes_.clear();
    ImFontAtlasFontDiscardBakes(coded_font_->OwnerAtlas, coded_font_, 0);
  }
  const auto [entry, added] = codes_.try_emplace(key, static_cast<ImWchar>(first_code + keys_.size()));
  if (added) keys_.push_back(key);
  return entry->second;
}

bool ShapedGlyphs::load(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*baked_data*/,
                        ImWchar code, ImFontGlyph* glyph, float* advance_only) {
  if (code < first_code) return false;
  const auto& self = *static_cast<const ShapedGlyphs*>(source->FontLoaderData);
  Key key;
  double advance = 0;
  if (source->MergeMode) {
    const auto font = static_cast<Font>(source->FontLoaderFlags);
    std::array<char, 5> bytes{};
    ImTextCharToUtf8(bytes.data(), code);
    const std::shared_ptr<const ShapedText> shaped = self.fonts_.shape(show_escapes(bytes.data()), font);
    if (shaped->clusters.empty()) return false;
    key = {shaped->clusters.back().typeface, shaped->clusters.back().glyphs.back().index, font};
    advance = shaped->width;
  } else if (const std::size_t number = code - first_code; number < self.keys_.size()) {
    key = self.keys_[number];
  } else {
    return false;
  }
  const auto [typeface, index, font] = key;
  const double em = baked->Size / self.fonts_.line_height(font);
  *(advance_only != nullptr ? advance_only : &glyph->AdvanceX) = static_cast<float>(advance * em);
  if (advance_only != nullptr) return true;

  glyph->Codepoint = code;
  const Point density = Point{oversampling, 1} * baked->RasterizerDensity;
  const auto [box, coverage] = typeface->bitmap(index, density * em);
  if (box.empty()) return true;
  glyph->PackId = ImFontAtlasPackAddRect(atlas, static_cast<int>(box.width()), static_cast<int>(box.height()));
  if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;
  glyph->Visible = 1;
  glyph->X0 = static_cast<float>(box.left / density.x);
  glyph->X1 = static_cast<float>(box.right / density.x);
  glyph->Y0 = static_cast<float>(box.top / density.y) + baked->Ascent;
  glyph->Y1 = static_cast<float>(box.bottom / density.y) + baked->Ascent;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, glyph, ImFontAtlasPackGetRect(atlas, glyph->PackId),
                                     coverage.data(), ImTextureFormat_Alpha8, static_cast<int>(box.width()));
  return true;
}

void ShapedGlyphs::paint(ImDrawList& list, const ShapedText& text, Font font, float size, const ImVec2& start,
                         ImU32 colour) {
  const double em = size / fonts_.line_height(font);
  for (const Cluster& cluster : text.clusters) {
    for (const auto& [index, at] : cluster.glyphs) {
      const ImWchar code = code_of({cluster.typeface, index, font});
      ImFontBaked* const baked = coded_font_->GetFontBaked(size);
      const ImFontGlyph* const glyph = baked->FindGlyphNoFallback(code);
      if (glyph == nullptr || glyph->Visible == 0) continue;
      const float scale = size / baked->Size;
      const ImVec2 origin{start.x + static_cast<float>(at.x * em), start.y + static_cast<float>(std::round(at.y * em))};
      list.AddImage(coded_font_->OwnerAtlas->TexRef, {origin.x + glyph->X0 * scale, origin.y + glyph->Y0 * scale},
                    {origin.x + glyph->X1 * scale, origin.y + glyph->Y1 * scale}, {glyph->U0, glyph->V0},
                    {glyph->U1, glyph->V1}, colour);
    }
  }
}

}  // namespace gridscope::ui
