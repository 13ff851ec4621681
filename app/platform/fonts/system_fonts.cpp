#include "app/platform/fonts/system_fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <span>
#include <vector>

#include "app/base/error.hpp"

namespace gridscope {
namespace {

/// The library's default configuration lies in the environment that it was built in, and a user's machine has no such
/// environment. The cache is our own because the system's fontconfig may be of another version.
constexpr const char* configuration = R"(<fontconfig>
  <cachedir prefix="xdg">gridscope/fontconfig</cachedir>
  <dir>/usr/share/fonts</dir><dir>/usr/local/share/fonts</dir><dir prefix="xdg">fonts</dir><dir>~/.fonts</dir>
  <include ignore_missing="yes">/etc/fonts/conf.d</include>
</fontconfig>)";

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

const FcChar8* fontconfig_text(const char* text) { return reinterpret_cast<const FcChar8*>(text); }

bool has_property(const FcPattern* font, const char* property) {
  FcBool value = FcFalse;
  FcPatternGetBool(font, property, 0, &value);
  return value == FcTrue;
}

}  // namespace

struct SystemFonts::Lists {
  Owned<FcConfig> config{FcConfigCreate(), FcConfigDestroy};
  /// Each weight has a list of all fonts, with the preferred one first.
  std::vector<Owned<FcFontSet>> by_weight;
};

SystemFonts::SystemFonts() : lists_(std::make_unique<Lists>()) {
  FcConfig* const config = lists_->config.get();
  FcConfigParseAndLoadFromMemory(config, fontconfig_text(configuration), FcFalse);
  FcConfigBuildFonts(config);
  for (const char* wanted : {"sans-serif:regular", "sans-serif:bold"}) {
    const Owned<FcPattern> pattern(FcNameParse(fontconfig_text(wanted)), FcPatternDestroy);
    FcConfigSubstitute(config, pattern.get(), FcMatchPattern);
    FcConfigSetDefaultSubstitute(config, pattern.get());
    FcResult result = FcResultMatch;
    lists_->by_weight.emplace_back(FcFontSort(config, pattern.get(), FcFalse, nullptr, &result), FcFontSetDestroy);
    if (!lists_->by_weight.back()) throw Error("The system's fonts cannot be listed.");
  }
}

SystemFonts::~SystemFonts() = default;

std::optional<FontFile> SystemFonts::font_with(char32_t character, Weight weight) const {
  const FcFontSet& list = *lists_->by_weight[static_cast<std::size_t>(weight)];
  for (const FcPattern* font : std::span(list.fonts, list.nfont)) {
    FcCharSet* characters = nullptr;
    FcChar8* path = nullptr;
    int index = 0;
    FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
    // Glyphs are painted as outlines in the colour of their text, so bitmaps and coloured fonts are of no use.
    if (FcCharSetHasChar(characters, character) == FcTrue && has_property(font, FC_OUTLINE) &&
        !has_property(font, FC_COLOR) && FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch) {
      FcPatternGetInteger(font, FC_INDEX, 0, &index);
      return FontFile{reinterpret_cast<const char*>(path), index};
    }
  }
  return std::nullopt;
}

}  // namespace gridscope
