#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

namespace gridscope {

struct FontFile {
  std::filesystem::path path;
  /// A file may hold several fonts. This is the font's number in it.
  int index = 0;

  auto operator<=>(const FontFile&) const = default;
};

enum class Weight : std::uint8_t { regular, bold };

/// This class lists the fonts that are installed on the machine. The first listing on a machine can take seconds.
class SystemFonts {
 public:
  SystemFonts();
  ~SystemFonts();

  /// Returns the font that the system prefers for the character, or nothing if no font has it.
  std::optional<FontFile> font_with(char32_t character, Weight weight) const;

 private:
  struct Lists;
  std::unique_ptr<Lists> lists_;
};

}  // namespace gridscope
