#include "app/draw/theme.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace gridscope::testing {
namespace {

using Linear = std::array<double, 3>;
using Vision = std::array<Linear, 3>;

/// The matrices give usual sight, protanopia, deuteranopia and tritanopia on linear RGB (after Machado, Oliveira and
/// Fernandes).
constexpr std::array<Vision, 4> visions = {
    {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
     {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
     {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
     {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}}}};

Linear seen(const Colour& colour, const Vision& vision) {
  const auto linear = [](int part) {
    return part <= 10 ? part / 255.0 / 12.92 : std::pow((part / 255.0 + 0.055) / 1.055, 2.4);
  };
  Linear result{};
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = std::clamp(vision[i][0] * linear(colour.red()) + vision[i][1] * linear(colour.green()) +
                               vision[i][2] * linear(colour.blue()),
                           0.0, 1.0);
  }
  return result;
}

/// Returns the contrast ratio that WCAG defines.
double contrast(const Colour& a, const Colour& b, const Vision& vision) {
  const auto luminance = [&](const Colour& colour) {
    const auto [red, green, blue] = seen(colour, vision);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  return std::max(luminance(a) / luminance(b), luminance(b) / luminance(a));
}

/// Returns the difference in 255ths, on the channel that differs most.
double difference(const Colour& a, const Colour& b, const Vision& vision) {
  double most = 0;
  for (std::size_t i = 0; i < 3; ++i)
    most =
        std::max(most, 255 * std::abs(std::pow(seen(a, vision)[i], 1 / 2.2) - std::pow(seen(b, vision)[i], 1 / 2.2)));
  return most;
}

TEST(Themes, TextAndMarksKeepTheirContrastUnderEachKindOfVision) {
  for (const Theme& theme : {light_theme, dark_theme, print_theme}) {
    for (const Vision& vision : visions) {
      SCOPED_TRACE(::testing::Message() << std::hex << theme.accent.rgb << " vision " << &vision - visions.data());
      std::vector<Swatch> swatches = {theme.filtered, theme.illegal, theme.unwritten};
      swatches.insert(swatches.end(), theme.hues.begin(), theme.hues.end());
      for (const Colour& text : {theme.ink, theme.muted, theme.accent, theme.keyword})
        EXPECT_GE(contrast(text, theme.paper, vision), 4.5);
      for (const Swatch& swatch : swatches) {
        EXPECT_GE(contrast(swatch.strong, theme.paper, vision), 4.5) << std::hex << swatch.strong.rgb;
        EXPECT_GE(contrast(theme.ink, swatch.pale, vision), 7) << std::hex << swatch.pale.rgb;
        EXPECT_GE(contrast(theme.illegal.strong, swatch.pale, vision), 3) << std::hex << swatch.pale.rgb;
      }
      for (int hue = 0; hue < hue_count; ++hue) {
        EXPECT_GE(difference(theme.hues[hue].pale, theme.hues[(hue + 1) % hue_count].pale, vision), 10)
            << "blocks " << hue << " and the next";
      }
    }
  }
}

TEST(Themes, PrintHasOnlyGreys) {
  const Theme& theme = print_theme;
  std::vector<Colour> colours = {theme.paper,  theme.rule,    theme.ink,  theme.muted,
                                 theme.accent, theme.keyword, theme.hatch};
  for (const Swatch& swatch :
       {theme.filtered, theme.illegal, theme.unwritten, theme.hues[0], theme.hues[1], theme.hues[2], theme.hues[3]}) {
    colours.insert(colours.end(), {swatch.pale, swatch.strong});
  }
  for (const Colour& colour : colours) EXPECT_EQ(colour.rgb, colour.blue() * 0x010101U);
}

}  // namespace
}  // namespace gridscope::testing
