#include "app/scene/edit/edits.hpp"

#include <gmock/gmock.h>

#include "app/compile/program_cache.hpp"
#include "app/launch/plan.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

TEST(Guard, ComesOutAsItsAuthorWouldTakeItOut) {
  ProgramCache programs;
  Scene scene{.source = "void f() {\n  if (i < n) {\n    if (a) {\n      b;\n    }\n  }\n}\n",
              .guard = "i < n",
              .guarded = false};
  EXPECT_EQ(source_to_run(scene, programs), "void f() {\n  if (a) {\n    b;\n  }\n}\n");
  scene.source = "void f() {\n  if (i < n) return;\n  b;\n}\n";
  EXPECT_EQ(source_to_run(scene, programs), "void f() {\n  b;\n}\n");
  scene.guard = "j < n";
  EXPECT_THAT(complaint_of([&] { source_to_run(scene, programs); }), HasSubstr("no boundary check"));
}

TEST(GridFormulas, AreShownWithTheBlocksValue) {
  const auto shown = [](const Scene& scene) {
    std::vector<std::string> texts;
    texts.reserve(grid_formulas.size());
    for (const GridFormula formula : grid_formulas) {
      texts.push_back(with_block_values(grid_by(formula, scene).expressions[scene.grid.rank - 1], scene.block.size));
    }
    return texts;
  };
  const std::vector<std::string> usual = {"ceil(n/256.0)", "(n-1)/256+1", "(n+255)/256", "ceil(n/256)"};
  EXPECT_EQ(shown(scene_of({})), usual);
  EXPECT_EQ(shown(scene_of({"--block", "8,8,4"})), usual);
  EXPECT_EQ(shown(scene_of({"--n", "9,9", "--block", "4,8"}))[2], "(height+7)/8");
}

TEST(Edits, TheDatasSwitchBringsAnExampleAndKeepsTheCheckAndTheFormula) {
  Scene scene = scene_of({"--no-guard"});
  scene.grid = grid_by(GridFormula::minus_one, scene);
  scene = with_data_rank(scene, 3);
  EXPECT_EQ(scene.lesson, "volume");
  EXPECT_EQ(scene.block, (Shape{{4, 4, 4}, 3}));
  EXPECT_FALSE(scene.guarded);
  EXPECT_EQ(plan_of(scene).launch->grid, (Shape{{3, 2, 2}, 3}));
  EXPECT_EQ(formula_of(scene), GridFormula::minus_one);
}

TEST(Edits, EveryCombinationOfAxesRuns) {
  for (int combination = 0; combination < 27; ++combination) {
    const Dim3 ranks = Dim3{3, 3, 3}.position(combination);
    Scene scene = with_data_rank(load_lesson("vector"), static_cast<int>(ranks.x) + 1);
    scene = with_grid_rank(with_block_rank(scene, static_cast<int>(ranks.y) + 1), static_cast<int>(ranks.z) + 1);
    const LaunchRun outcome = run_of(scene);
    const Launch& launch = *outcome.trace.launch;
    EXPECT_EQ((Dim3{launch.data.rank - 1, launch.block.rank - 1, launch.grid.rank - 1}), ranks);
    if (launch.data.rank > 1) continue;
    EXPECT_EQ(launch.block_size(), 256);
    EXPECT_EQ(outcome.report.counts.threads(is_active).count, 1000);
  }
}

TEST(Edits, ASliderStopsAtRoundValuesFromOneToItsLimit) {
  EXPECT_THAT(slider_stops(1024), IsSupersetOf({1, 2, 3, 10, 31, 32, 96, 100, 192, 256, 384, 1000, 1024}));
  EXPECT_EQ(slider_stops(64).back(), 64);
  EXPECT_THAT(slider_stops(Count{1} << 26), IsSupersetOf({1, 1000, 1024, 1'000'000, 1 << 24, 1 << 26}));
  EXPECT_LT(slider_stops(Count{1} << 26).size(), 130U);
}

}  // namespace
}  // namespace gridscope::testing
