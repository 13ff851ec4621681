#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "app/draw/typeface.hpp"

namespace gridscope {

enum class Font : std::uint8_t { sans, sans_bold, mono, mono_bold };
inline constexpr std::array all_fonts = {Font::sans, Font::sans_bold, Font::mono, Font::mono_bold};

constexpr bool is_mono(Font font) { return font == Font::mono || font == Font::mono_bold; }
std::filesystem::path font_file(Font font);

struct Glyph {
  unsigned index;
  /// The glyph's origin is in ems from the start of the baseline.
  Point at;
};

/// A cluster is characters that are drawn as one, such as a letter with its marks or a syllable of Hindi.
struct Cluster {
  /// The cluster has these bytes of `ShapedText::text`.
  Range bytes;
  /// Reading enters and leaves the cluster at these x, in ems. In right-to-left text `start` is the greater.
  double start;
  double end;
  const Typeface* typeface;
  std::vector<Glyph> glyphs;
};

struct ShapedText {
  /// The text is valid UTF-8.
  std::string text;
  /// The clusters are in order from left to right.
  std::vector<Cluster> clusters;
  /// The width is in ems.
  double width = 0;
  bool right_to_left = false;
};

/// This class measures and shapes text, without hinting or kerning. Only one thread at a time may use it.
class Fonts {
 public:
  Fonts();

  double width(std::string_view text, Font font, double size) const;
  /// Returns whether the font has every character of the text. Painters set such text a character at a time, and shape
  /// all other text.
  bool covers(std::string_view text, Font font) const;
  /// Takes the characters that the font lacks from our other fonts, or else from the system's. Monospaced text is code,
  /// so its line runs from left to right. Other text takes the direction of its first letter.
  std::shared_ptr<const ShapedText> shape(std::string_view text, Font font) const;

  /// Returns the ems from the highest ascender to the lowest descender. Some rasterisers call this the size.
  double line_height(Font font) const { return metrics_[static_cast<std::size_t>(font)].line_height; }
  /// Capitals and digits are about this many ems high in all four fonts.
  static constexpr double cap_height = 0.68;

 private:
  struct Metrics {
    const Typeface* typeface = nullptr;
    std::unordered_map<char32_t, double> advances;
    double line_height = 1;
  };

  /// Returns the width in ems, or nothing if the font does not cover the text.
  std::optional<double> unshaped_width(std::string_view text, Font font) const;
  const Typeface& open(const FontFile& file) const;
  const Typeface& typeface_for(char32_t character, Font font) const;

  std::array<Metrics, all_fonts.size()> metrics_;
  mutable std::map<FontFile, Typeface> typefaces_;
  /// The system's fonts are listed only once a character needs them.
  mutable std::optional<SystemFonts> system_;
  /// The window measures and paints the same text in every frame.
  mutable std::map<std::pair<Font, std::string>, std::shared_ptr<const ShapedText>> shaped_;
};

}  // namespace gridscope
