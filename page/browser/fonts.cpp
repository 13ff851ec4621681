// The browser sets the page's text, in any script. So it measures the text too, and nothing is shaped here.

#include "app/draw/fonts.hpp"

#include <emscripten/val.h>

#include "app/base/error.hpp"
#include "app/draw/unicode.hpp"

namespace gridscope {
namespace {

/// page/web/worker.ts has this function.
double ems_of(const std::string& text, Font font) {
  return emscripten::val::global("measureText")(text, is_mono(font), font == Font::sans_bold || font == Font::mono_bold)
      .as<double>();
}

Error not_shaped() { return Error("The browser shapes a live page's text."); }

}  // namespace

struct SystemFonts::Lists {};
SystemFonts::~SystemFonts() = default;

Fonts::Fonts() = default;

double Fonts::width(std::string_view text, Font font, double size) const {
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; }))
    return ems_of(valid_utf8(text), font) * size;
  static std::array<std::array<double, 0x80>, all_fonts.size()> advances{};
  double ems = 0;
  for (const char each : text) {
    double& advance = advances[static_cast<std::size_t>(font)][static_cast<unsigned char>(each)];
    if (advance == 0) advance = ems_of({each}, font);
    ems += advance;
  }
  return ems * size;
}

bool Fonts::covers(std::string_view /*text*/, Font /*font*/) const { return true; }

std::shared_ptr<const ShapedText> Fonts::shape(std::string_view /*text*/, Font /*font*/) const { throw not_shaped(); }

std::vector<OutlineStep> Typeface::outline(unsigned /*glyph*/) const { throw not_shaped(); }

}  // namespace gridscope
