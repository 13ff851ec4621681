#include <gmock/gmock.h>

#include "app/figure/focus.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

std::vector<Range> even_bins(Count begin, Count end, Count length) {
  std::vector<Range> bins;
  for (; begin < end; begin += length) bins.push_back({begin, std::min(begin + length, end)});
  return bins;
}

/// Returns a plane in which only one cell is not plain.
Plane plane_with(const Tiling& tiling, const Spot& bad) {
  return {tiling, [bad](Lattice& lattice) {
            lattice.add(lattice.columns(), lattice.rows(), cell::hue(0));
            lattice.add({bad.x, bad.x + 1}, {bad.y, bad.y + 1}, cell::illegal);
          }};
}

TEST(Plane, OneCellInATrillionShowsAtEveryZoomInItsOwnBinOrTheNext) {
  const Spot bad{777'777, 654'321};
  const Plane plane = plane_with({.tile = {16, 16}, .tiles = {65'536, 65'536}, .count = Count{1} << 40}, bad);
  for (Count length = 1; length < 4000; length += 1 + length / 3) {
    const auto around = [&](Count cell) {
      return even_bins(std::max<Count>(cell - 301 * length, 0), std::min<Count>(cell + 200 * length, 1 << 20), length);
    };
    const std::vector<Range> columns = around(bad.x);
    const std::vector<Range> rows = around(bad.y);
    const std::vector<CellCode> codes = plane.gather(columns, rows);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const auto distance = [](const Range& bin, Count cell) {
        return std::max({bin.begin - cell, cell + 1 - bin.end, Count{0}});
      };
      const Count away =
          std::max(distance(columns[i % columns.size()], bad.x), distance(rows[i / columns.size()], bad.y));
      const bool marked = (codes[i] & cell::illegal) != 0;
      ASSERT_TRUE(away == 0 ? marked : !marked || away < length) << length;
    }
  }
}

TEST(Plane, AFarViewKeepsBlocksAndSlicesOfOddSizesApart) {
  // The plane has 3 × 2 slices, each of 301 × 301 blocks of 13 × 7.
  const Tiling tiling{
      .tile = {13, 7, 1}, .tiles = {301, 301, 6}, .count = Count{91} * 301 * 301 * 6, .slices_across = 3};
  const Plane plane = plane_with(tiling, {Count{13} * 301, Count{7} * 301 - 1});
  const auto marked = [&](Count across, Count down) {
    const std::vector<CellCode> codes =
        plane.gather(even_bins(0, tiling.width(), across), even_bins(0, tiling.height(), down));
    EXPECT_EQ(std::ranges::count(codes, cell::hue(0)), std::ssize(codes) - 1);
    return std::ranges::find(codes, cell::hue(0) | cell::illegal) - codes.begin();
  };
  EXPECT_EQ(marked(13, 7), 300 * 903 + 301);
  EXPECT_EQ(marked(Count{13} * 301, Count{7} * 301), 1);
}

TEST(Plane, AnIntThatOverflowsIsCountedShownAndNamed) {
  constexpr Count wrap = Count{1} << 31;
  const FigureData figure_data =
      figure_data_of(scene_of({"--n", "1000", "--block", "1024", "--grid", std::to_string(wrap / 1024 + 1)}));
  const Counts& counts = figure_data.report.counts;
  EXPECT_EQ(counts.threads(is_filtered).count, wrap - 1000);
  EXPECT_EQ(counts.threads(is_illegal).count, 1024);
  EXPECT_EQ(counts.idle_warps, wrap / 32 - 32);
  const Finding& finding = figure_data.report.findings.front();
  EXPECT_EQ(finding.thread, wrap);
  EXPECT_THAT(
      finding.cause,
      ::testing::HasSubstr("should be 2,147,483,648, but is worked out in 32 bits and wraps round to -2,147,483,648"));
  const Explanation explanation = explanation_of(figure_data, focus_on(figure_data, std::nullopt));
  EXPECT_EQ(explanation.formulas.at(0).value, "-2147483648");
  const Plane& threads = figure_data.planes->threads;
  EXPECT_NE(threads.kinds() & cell::illegal, 0);
  EXPECT_EQ(threads.at(threads.tiling.spot_of(wrap - 1)) & ~cell::any_hue, cell::filtered);
  EXPECT_EQ(threads.at(threads.tiling.spot_of(wrap)) & ~cell::any_hue, cell::illegal);
}

}  // namespace
}  // namespace gridscope::testing
