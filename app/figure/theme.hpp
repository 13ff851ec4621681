#pragma once

#include <array>
#include <cstdint>

#include "app/analysis/sentence.hpp"

namespace gridscope {

struct Colour {
  /// 0xRRGGBB
  std::uint32_t rgb = 0;
  /// The default colour is none.
  double alpha = 0;

  constexpr int red() const { return static_cast<int>(rgb >> 16); }
  constexpr int green() const { return static_cast<int>(rgb >> 8 & 0xff); }
  constexpr int blue() const { return static_cast<int>(rgb & 0xff); }
  constexpr Colour faded(double to) const { return {rgb, to}; }
  bool operator==(const Colour&) const = default;
};

constexpr Colour opaque(std::uint32_t rgb) { return {rgb, 1}; }

/// A pale colour for areas, with a strong one for the lines and text that go with them.
struct Swatch {
  Colour pale;
  Colour strong;
};

inline constexpr int hue_count = 4;

struct Theme {
  Colour paper;
  /// Behind the controls.
  Colour panel;
  Colour rule;
  Colour ink;
  Colour muted;
  Colour accent;
  Colour keyword;
  /// Neighbouring blocks take different ones.
  std::array<Swatch, hue_count> hues;
  Swatch filtered;
  Swatch illegal;
  Swatch unwritten;

  constexpr Colour of(Tone tone) const {
    switch (tone) {
      case Tone::plain: break;
      case Tone::muted: return muted;
      case Tone::filtered: return filtered.strong;
      case Tone::illegal: return illegal.strong;
      case Tone::unwritten: return unwritten.strong;
      case Tone::block: return hues[1].strong;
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
                                                {opaque(0xc6ead9), opaque(0x167d59)},
                                                {opaque(0xded8f7), opaque(0x6656c0)},
                                                {opaque(0xcdecf4), opaque(0x177891)}}},
                                      .filtered = {opaque(0xfeefcb), opaque(0xa66000)},
                                      .illegal = {opaque(0xfde0df), opaque(0xc42323)},
                                      .unwritten = {opaque(0xfdf8fc), opaque(0x9c2f86)}};

}  // namespace gridscope
