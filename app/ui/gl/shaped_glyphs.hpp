#pragma once

#include <imgui.h>

#include <map>
#include <tuple>
#include <vector>

#include "app/draw/fonts.hpp"

namespace gridscope::ui {

/// This class brings the glyphs of shaped text into ImGui's atlas. ImGui knows only characters, so each glyph gets a
/// character code in a font that serves no other purpose.
class ShapedGlyphs {
 public:
  explicit ShapedGlyphs(const Fonts& fonts);
  ShapedGlyphs(const ShapedGlyphs&) = delete;
  ShapedGlyphs& operator=(const ShapedGlyphs&) = delete;

  /// Lets the last font that was added to ImGui show the characters that it lacks, one by one and unshaped. ImGui's own
  /// text fields need this.
  void extend_last_font(Font font);

  /// `size` is ImGui's size for `font`, and `start` is the start of the baseline.
  void paint(ImDrawList& list, const ShapedText& text, Font font, float size, const ImVec2& start, ImU32 colour);

 private:
  /// A key is a typeface, a glyph's index in it, and the font whose line height gives the scale.
  using Key = std::tuple<const Typeface*, unsigned, Font>;

  ImFont* add_source(ImFontConfig config);
  ImWchar code_of(const Key& key);
  static bool load(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* baked_data, ImWchar code,
                   ImFontGlyph* glyph, float* advance_only);

  const Fonts& fonts_;
  std::vector<Key> keys_;
  std::map<Key, ImWchar> codes_;
  ImFont* coded_font_;
};

}  // namespace gridscope::ui
