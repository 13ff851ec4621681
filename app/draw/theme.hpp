#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "app/analysis/text/sentence.hpp"
#include "app/scene/document.hpp"

namespace gridscope {

struct Colour {
  /// The value is 0xRRGGBB.
  std::uint32_t rgb = 0;
  /// The default colour is transparent.
  double alpha = 0;

  constexpr int red() const { return static_cast<int>(rgb >> 16); }
  constexpr int green() const { return static_cast<int>(rgb >> 8 & 0xff); }
  constexpr int blue() const { return static_cast<int>(rgb & 0xff); }
  constexpr Colour faded(double to) const { return {rgb, to}; }
  bool operator==(const Colour&) const = default;
};

constexpr Colour opaque(std::uint32_t rgb) { return {rgb, 1}; }

/// Returns the opaque colour that lies `share` of the way from `a` to `b`.
inline Colour mix(const Colour& a, const Colour& b, double share) {
  const auto part = [&](int from, int to) {
    return static_cast<std::uint32_t>(std::lround(std::lerp(from, to, share)));
  };
  return opaque(part(a.red(), b.red()) << 16 | part(a.green(), b.green()) << 8 | part(a.blue(), b.blue()));
}

/// A swatch has a pale colour for areas, and a strong one for the lines and text that go with them.
struct Swatch {
  Colour pale;
  Colour strong;
};

inline constexpr int hue_count = 4;

struct Theme {
  Colour paper;
  /// This colour lies behind the controls.
  Colour panel;
  Colour rule;
  Colour ink;
  Colour muted;
  Colour accent;
  Colour keyword;
  /// Neighbouring blocks take different hues.
  std::array<Swatch, hue_count> hues;
  Swatch filtered;
  Swatch illegal;
  Swatch unwritten;
  /// The lines across filtered cells have this colour.
  Colour hatch;

  constexpr Colour of(Tone tone) const {
    switch (tone) {
      case Tone::plain: break;
      case Tone::muted: return muted;
      case Tone::filtered: return filtered.strong;
      case Tone::illegal: return illegal.strong;
      case Tone::divergent:
      case Tone::unwritten: return unwritten.strong;
      case Tone::block: return hues[1].strong;
      case Tone::halo: return hues[2].strong;
      case Tone::thread: return accent;
    }
    return ink;
  }
};

inline constexpr Theme light_theme = {.paper = opaque(0xffffff),
                                      .panel = opaque(0xf4f6fa),
                                      .rule = opaque(0xd9dfe8),
                                      .ink = opaque(0x1b2430),
                                      .muted = opaque(0x5f6b80),
                                      .accent = opaque(0x2458d6),
                                      .keyword = opaque(0x6a4fc4),
                                      .hues = {{{opaque(0xccddfa), opaque(0x3565c4)},
                                                {opaque(0xcbf1dc), opaque(0x167d59)},
                                                {opaque(0xded8f7), opaque(0x6656c0)},
                                                {opaque(0xcdecf4), opaque(0x177891)}}},
                                      .filtered = {opaque(0xfeefcb), opaque(0xa35d00)},
                                      .illegal = {opaque(0xfde0df), opaque(0xc42323)},
                                      .unwritten = {opaque(0xfdf8fc), opaque(0x9c2f86)},
                                      .hatch = opaque(0xd78a0e)};

inline constexpr Theme dark_theme = {.paper = opaque(0x14181f),
                                     .panel = opaque(0x1c222c),
                                     .rule = opaque(0x353e4d),
                                     .ink = opaque(0xeef1f6),
                                     .muted = opaque(0xa0abbd),
                                     .accent = opaque(0x7aa5ff),
                                     .keyword = opaque(0xb9a5ff),
                                     .hues = {{{opaque(0x2b4a80), opaque(0x86adfa)},
                                               {opaque(0x174534), opaque(0x58cfa0)},
                                               {opaque(0x4a4082), opaque(0xb2a5fa)},
                                               {opaque(0x143c48), opaque(0x5fc6e0)}}},
                                     .filtered = {opaque(0x43320f), opaque(0xf5b840)},
                                     .illegal = {opaque(0x521d1f), opaque(0xff9088)},
                                     .unwritten = {opaque(0x1b1720), opaque(0xee9bdc)},
                                     .hatch = opaque(0xc98d1c)};

/// This theme has only greys. Neighbouring blocks differ in lightness, and every other kind of cell is white under its
/// mark.
inline constexpr Theme print_theme = {.paper = opaque(0xffffff),
                                      .panel = opaque(0xf5f5f5),
                                      .rule = opaque(0xc8c8c8),
                                      .ink = opaque(0x000000),
                                      .muted = opaque(0x484848),
                                      .accent = opaque(0x222222),
                                      .keyword = opaque(0x000000),
                                      .hues = {{{opaque(0xe9e9e9), opaque(0x404040)},
                                                {opaque(0xc6c6c6), opaque(0x303030)},
                                                {opaque(0xd8d8d8), opaque(0x404040)},
                                                {opaque(0xb4b4b4), opaque(0x303030)}}},
                                      .filtered = {opaque(0xfafafa), opaque(0x202020)},
                                      .illegal = {opaque(0xf2f2f2), opaque(0x000000)},
                                      .unwritten = {opaque(0xffffff), opaque(0x202020)},
                                      .hatch = opaque(0x606060)};

constexpr const Theme& theme_named(ThemeName name) {
  return name == ThemeName::dark ? dark_theme : name == ThemeName::print ? print_theme : light_theme;
}

}  // namespace gridscope
