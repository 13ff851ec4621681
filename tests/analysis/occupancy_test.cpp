#include "app/analysis/hardware/occupancy.hpp"

#include <gmock/gmock.h>

#include "app/analysis/hardware/schedule.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/scene/document.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

TEST(Occupancy, IsLimitedByTheScarcestResource) {
  const Card a100 = model_card(CardChoice::a100);
  const auto limit = [&](int registers, Count shared, Count block) {
    const Occupancy occupancy = occupancy_of(a100, {.registers = registers, .shared_bytes = shared}, block, 0);
    return fmt::format("{} blocks, {} warps: {}", occupancy.blocks, occupancy.warps, occupancy.limited_by());
  };
  // 64 warps, 32 blocks, 65,536 registers, and 164 KiB of which each block takes one more.
  EXPECT_EQ(limit(16, 0, 256), "8 blocks, 64 warps: warp slots");
  EXPECT_EQ(limit(16, 0, 768), "2 blocks, 48 warps: warp slots");
  EXPECT_EQ(limit(16, 0, 32), "32 blocks, 32 warps: block slots");
  EXPECT_EQ(limit(64, 0, 256), "4 blocks, 32 warps: registers");
  EXPECT_EQ(limit(16, Count{41} * 1024, 256), "3 blocks, 24 warps: shared memory");
  EXPECT_EQ(limit(128, 0, 1024), "0 blocks, 0 warps: registers");
  EXPECT_EQ(occupancy_of(model_card(CardChoice::rtx4090), {.registers = 16}, 1024, 0).share(), 2.0 / 3);
}

TEST(Occupancy, TakesTheOptimisedKernelsOwnNeedsForEveryCard) {
  const Plan tiled = plan_of(scene_of({"transpose", "--kernel", "tiled"}));
  // Forty values that are all alive at once.
  const Plan hungry = plan_of(scene_of_source(R"(__global__ void k(volatile float* a) {
  float v[40];
  for (int j = 0; j < 40; ++j) v[j] = a[j];
  for (int j = 0; j < 40; ++j) a[j] = v[39 - j];
})",
                                              40, 1, 1));
  for (std::size_t card = 1; card < card_names.size(); ++card) {
    const int capability = model_card(static_cast<CardChoice>(card)).capability;
    const Optimised kernel = optimise(tiled.program->input, tiled.program->symbol, capability);
    EXPECT_EQ(kernel.shared_bytes, 32 * 32 * 4);
    EXPECT_THAT(kernel.registers, ::testing::AllOf(::testing::Ge(4), ::testing::Le(32)));
    EXPECT_GT(optimise(hungry.program->input, hungry.program->symbol, capability).registers, 40);
  }
}

TEST(Timeline, CountsFromEachSmsFirstBlockAndReusesASlotOnlyOnceItIsFree) {
  const std::vector<BlockStamp> stamps = {{0, 1000, 1100}, {1, 50, 150}, {0, 1010, 1050}, {0, 1060, 1180}};
  const Timeline timeline = timeline_of(stamps, 3, 2);
  EXPECT_EQ(timeline.cycles, 180);
  EXPECT_EQ(timeline.last_start, 60);
  EXPECT_EQ(timeline.stays[3].slot, timeline.stays[2].slot);
  EXPECT_EQ(timeline.stays[3].wave, 1U);
  EXPECT_EQ(timeline.occupant(0, 1, 0), 1);
  EXPECT_EQ(timeline.occupant(Timeline::rows - 1, 1, 0), -1);
  EXPECT_EQ(timeline.occupant(Timeline::rows - 1, 0, 1), 3);
}

}  // namespace
}  // namespace gridscope::testing
