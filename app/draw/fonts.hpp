#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <unordered_map>

namespace gridscope {

enum class Font : std::uint8_t { sans, sans_bold, mono, mono_bold };
inline constexpr std::array all_fonts = {Font::sans, Font::sans_bold, Font::mono, Font::mono_bold};

std::filesystem::path font_file(Font font);

/// Measures text once for all painters: unhinted, without kerning, and with sizes in ems.
class Fonts {
 public:
  Fonts();

  double width(std::string_view text, Font font, double size) const;
  /// From the highest ascender to the lowest descender, in ems. Some rasterisers call this the size.
  double line_height(Font font) const { return faces_[static_cast<std::size_t>(font)].line_height; }

  /// The height of capitals and digits in ems, near enough the same in all four.
  static constexpr double cap_height = 0.68;

 private:
  struct Face {
    std::unordered_map<char32_t, double> advances;
    double line_height = 1;
  };
  std::array<Face, all_fonts.size()> faces_;
};

}  // namespace gridscope
