// These tests draw pages of their own, so that the place and colour of every shape can be worked out by hand.

#include <cairo/cairo.h>
#include <gmock/gmock.h>
#include <utf8.h>

#include "app/export/formats.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

Screenshot pixels_of(std::string_view png) {
  const auto read = [](void* source, unsigned char* into, unsigned length) {
    auto& rest = *static_cast<std::string_view*>(source);
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), length));
    return CAIRO_STATUS_SUCCESS;
  };
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> image(
      cairo_image_surface_create_from_png_stream(read, &png), cairo_surface_destroy);
  Screenshot shot{cairo_image_surface_get_width(image.get())};
  const auto* first = reinterpret_cast<const std::uint32_t*>(cairo_image_surface_get_data(image.get()));
  shot.pixels.assign(first, first + Count{shot.width} * cairo_image_surface_get_height(image.get()));
  for (std::uint32_t& pixel : shot.pixels) pixel &= 0xffffff;
  return shot;
}

/// The page is 400 × 100 units, and a unit is `scale` pixels of a PNG.
std::string file_of(Encoder encode, const Figure& figure, double scale = 1, const std::string& caption = "") {
  return encode({{.figure = figure, .size = {400, 100}, .caption = caption}, {.scale = scale}, test_fonts()});
}

Box ink_in(const Screenshot& shot) {
  std::vector<Point> points;
  for (Count i = 0; i < std::ssize(shot.pixels); ++i) {
    if (shot.pixels[i] != 0xffffff) points.push_back({real(i % shot.width), real(i / shot.width)});
  }
  return points.empty() ? Box() : bounds_of(points);
}

TEST(ExportPixels, EachKindOfCellHasItsColourAndItsMark) {
  // Cell k covers x from 10 + 50k to 60 + 50k, and y from 20 to 70. At scale 4 those are four times as many pixels.
  Cells cells{.rows = {{0, 50}}, .style = CellStyle::keys, .origin = {10, 20}};
  cells.codes = {
      cell::hue(1),   cell::filtered, cell::illegal, cell::hue(0) | cell::several, cell::hue(2) | cell::stray, 0,
      cell::unwritten};
  for (int k = 0; k < 7; ++k) cells.columns.push_back({50.0 * k, 50.0 * k + 50});
  const Screenshot shot = pixels_of(file_of(png_of, {cells}, 4));
  ASSERT_EQ(shot.width, 1600);
  const auto at = [&](int k, double x, double y) { return shot.at(Point{10 + 50 * k + x, 20 + y} * 4); };
  const auto share = [&](int k, const Colour& colour) {
    return shot.share(Box::around(Point{35.0 + 50 * k, 45} * 4, 128, 128), colour);
  };
  const Theme& theme = light_theme;
  EXPECT_EQ(share(0, theme.hues[1].pale), 1);
  EXPECT_EQ(at(0, 50, 25), theme.paper.rgb);
  // A diagonal line of width 1.1 is 4 × 1.1 × √2 = 6.2 pixels across, and touches 2 more, out of every 4 × 8.
  EXPECT_NEAR(share(1, theme.filtered.pale), 1 - 8.2 / 32, 0.03);
  EXPECT_EQ(at(2, 25, 25), theme.illegal.pale.rgb);
  EXPECT_EQ(at(2, 9, 41), theme.illegal.strong.rgb);
  EXPECT_EQ(at(3, 45, 5), theme.illegal.strong.rgb);
  EXPECT_EQ(at(3, 5, 5), theme.hues[0].pale.rgb);
  EXPECT_EQ(at(4, 25, 46), theme.illegal.strong.rgb);
  EXPECT_EQ(at(4, 25, 38), theme.hues[2].pale.rgb);
  EXPECT_EQ(share(5, theme.paper), 1);
  // Dots of width 1.7, every 6 units, cover π × 0.85² / 36 = 6%.
  EXPECT_NEAR(share(6, theme.unwritten.pale), 0.92, 0.03);
}

TEST(ExportPixels, AClipCutsWhatFollowsItUntilItEnds) {
  const Screenshot shot =
      pixels_of(file_of(png_of, {Clip{Box{10, 10, 30, 20}}, Rect{{0, 0, 400, 100}, opaque(0x102030)}, Clip{},
                                 Rect{{50, 0, 60, 10}, opaque(0x405060)}}));
  EXPECT_EQ(shot.share({10, 10, 30, 20}, opaque(0x102030)), 1);
  EXPECT_EQ(std::ranges::count(shot.pixels, 0x102030U), 200);
  EXPECT_EQ(std::ranges::count(shot.pixels, 0x405060U), 100);
}

TEST(ExportPixels, ShapedTextIsPaintedWhereItWasMeasured) {
  if (!has_fonts_for("国שह")) GTEST_SKIP() << "This test needs fonts for Chinese, Hebrew and Hindi.";
  for (const char* words : {"国国国", "שלום עולם", "हिन्दी क्षेत्र"}) {
    const Text text{
        {{"|", Font::mono, light_theme.ink}, {words, Font::sans, light_theme.ink}}, {390, 50}, 40, Align::right};
    const Box ink = ink_in(pixels_of(file_of(png_of, {text})));
    // The bar stands in the middle of its 0.6 em.
    EXPECT_NEAR(ink.left, bounds_of(text, test_fonts()).left + 12, 3) << words;
    EXPECT_NEAR(ink.right, 388, 4) << words;
    EXPECT_NEAR(ink.centre().y, 50, 8) << words;
  }
}

TEST(ExportPixels, BytesThatAreNotUtf8LookLikeTheReplacementCharacterInValidFiles) {
  const auto file = [](Encoder encode, const std::string& words) {
    const Figure figure = {
        Text{{{words, Font::sans, light_theme.ink}, {words, Font::mono, light_theme.ink}}, {10, 50}}};
    return file_of(encode, figure, 1, words);
  };
  for (const Encoder encode : {png_of, svg_of, pdf_of, tikz_of}) {
    EXPECT_TRUE(file(encode, "caf\xe9 \xff\xb3 \xcf") == file(encode, "caf\ufffd \ufffd\ufffd \ufffd"));
    EXPECT_NO_THROW(file(encode, std::string("线\uffff\ufdd0\U0010ffff\t\r\0", 16)));
  }
  for (const Encoder encode : {svg_of, tikz_of}) EXPECT_TRUE(utf8::is_valid(file(encode, "caf\xe9")));
}

using WindowAndExport = RealWindow;

TEST_F(WindowAndExport, PaintAFieldOfCellsInTheSameColours) {
  // Small cells have mixed colours, which the theme does not list.
  const std::vector<std::string> options = {"--n", "1000000", "--grid", "8000", "--no-guard"};
  open(options);
  const Screenshot window = screenshot();
  const Layout layout = layout_of(figure_data_of(scene_of(options)));
  const Screenshot exported =
      pixels_of(png_of({{.figure = layout.figure, .size = wide_canvas.size()}, {.scale = 3}, test_fonts()}));
  const Box plane = layout.panels.back()->box;
  // The first half of the threads is active, and the second half makes illegal accesses.
  for (const double down : {0.25, 0.75}) {
    std::map<std::uint32_t, int> counts;
    for (const std::uint32_t pixel :
         exported.in(Box::around(Point{plane.centre().x, plane.top + plane.height() * down} * 3, 600, 60)))
      ++counts[pixel];
    const std::uint32_t commonest =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    EXPECT_NE(commonest, light_theme.paper.rgb);
    EXPECT_GT(std::ranges::count(window.pixels, commonest), 5000) << std::hex << commonest;
  }
}

}  // namespace
}  // namespace gridscope::testing
