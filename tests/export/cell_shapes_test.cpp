#include "app/export/cell_shapes.hpp"

#include <gtest/gtest.h>

namespace gridscope::testing {
namespace {

/// This surface keeps the corners of all that is drawn.
struct Corners final : Surface {
  void draw(const Rect& rect) override { std::ranges::copy(rect.box.corners(), std::back_inserter(points)); }
  void draw(const Outlines& outlines) override {
    for (const std::vector<Point>& path : outlines.paths) std::ranges::copy(path, std::back_inserter(points));
  }
  void draw(const Text& /*text*/, const Point& /*start*/, double /*length*/) override {}
  void draw(const Image& /*image*/) override {}
  void draw(const PlacedText& /*text*/) override {}
  void begin_clip(const Box& /*box*/) override {}
  void end_clip() override {}

  std::vector<Point> points;
};

TEST(CellShapes, MoveWithTheirLatticeInEveryStyle) {
  for (const CellStyle style : {CellStyle::tiles, CellStyle::keys, CellStyle::joined, CellStyle::field}) {
    const Cells cells{{{0, 20}, {20, 40}}, {{0, 20}}, {cell::hue(0), cell::filtered}, style, {300, 500}};
    Corners surface;
    draw_cells(cells, light_theme, 100, surface);
    const Box bounds = bounds_of(surface.points);
    EXPECT_LT((bounds.origin() - Point{300, 500}).length(), 2);
    EXPECT_LT((bounds.size() - Point{40, 20}).length(), 3);
  }
}

}  // namespace
}  // namespace gridscope::testing
