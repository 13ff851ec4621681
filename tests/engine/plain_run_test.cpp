// These tests run the optimised kernel on a GPU, with no recorder.

#include <gmock/gmock.h>

#include <set>

#include "app/compile/nvrtc/nvrtc.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;

using PlainKernel = OnEngine;

TEST(StampedKernel, IsAcceptedByTheAssembler) {
  for (const char* lesson : {"vector", "average", "functions-and-ptx", "hello"}) {
    const Plan plan = plan_of(scene_of({lesson}));
    EXPECT_EQ(complaints_of_ptxas(gpu::stamped(optimise(plan.program->input, plan.program->symbol, 75))), "") << lesson;
  }
}

TEST(Optimising, ForACardNewerThanTheCompilerTakesTheNewestThatItKnows) {
  const Plan plan = plan_of(scene_of({}));
  EXPECT_GT(optimise(plan.program->input, plan.program->symbol, 990).registers, 0);
}

TEST(Hazards, KeepAKernelFromRunningUnguarded) {
  EXPECT_EQ(hazard_of(run_of(scene_of({"transpose", "--kernel", "tiled", "--n", "64,40", "--block", "32,32"}))), "");
  EXPECT_THAT(hazard_of(run_of(scene_of({"no-check"}))), HasSubstr("fault"));
  EXPECT_THAT(hazard_of(run_of(scene_of({"host-pointer"}))), HasSubstr("fault"));
  EXPECT_THAT(hazard_of(run_of(scene_of_source("__global__ void k(int* a) { a[0] += threadIdx.x; }", 8, 8, 1))),
              HasSubstr("fault"));
  EXPECT_THAT(hazard_of(run_of(scene_of({"hello"}))), HasSubstr("prints"));
  EXPECT_THAT(
      hazard_of(run_of(scene_of_source("__device__ int x, *p = &x; __global__ void k(int* a) { *a = *p; }", 1, 1, 1))),
      HasSubstr("holds pointers"));
  // The report has only a question, but the kernel still goes past the array's end.
  EXPECT_THAT(hazard_of(run_of(scene_of_source(
                  "__global__ void k(float* a, float* b) { int i = threadIdx.x + blockIdx.x * 8; b[i] = a[3 * i]; }", 8,
                  8, 1))),
              HasSubstr("fault"));
}

TEST_P(PlainKernel, StampsEveryBlockOfAnyGrid) {
  auto& gpu = dynamic_cast<GpuEngine&>(engine());
  const Plan plan = plan_of(scene_of({"volume", "--n", "9,7,6", "--block", "4,4,2"}));
  const Optimised kernel = optimise(plan.program->input, plan.program->symbol, gpu.card().capability);
  const std::vector<BlockStamp> stamps = gpu.plain_run(*plan.program, kernel, *plan.launch).stamps();
  ASSERT_EQ(stamps.size(), 3U * 2 * 3);
  for (const BlockStamp& stamp : stamps) {
    EXPECT_GT(stamp.start, 0U);
    EXPECT_GT(stamp.end, stamp.start);
  }
}

TEST_P(PlainKernel, FillsTheSmsAsFarAsTheCalculatorSays) {
  if (GetParam() != EngineKind::gpu) GTEST_SKIP() << "It takes a real GPU.";
  // Each block stays long enough for all that fit to be there at once.
  Scene scene = scene_of_source(R"(__constant__ int where[4];
__global__ void k(float* a, int n) {
  extern __shared__ float s[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  s[threadIdx.x] = a[i];
  float x = s[threadIdx.x] + where[0];
  for (int j = 0; j < 4000; ++j) x = x * 0.5f + 1;
  a[i] = x;
})",
                                1, 1, 6000);
  for (const auto& [block, shared] : {std::pair{32, 128}, {256, 1024}, {768, 3072}, {64, 40'000}}) {
    scene.block.size.x = block;
    scene.data.size.x = Count{block} * 6000;
    scene.shared_bytes = shared;
    const FigureData figure_data = analysed_figure_data(scene, {.kind = ViewKind::sms}, EngineChoice::gpu);
    const Schedule& schedule = *figure_data.analyses.schedule;
    ASSERT_TRUE(schedule.measured) << schedule.why_model;
    const Timeline timeline = schedule.measured.value_or(Timeline());
    std::set<int> sms;
    Count most_at_once = 0;
    for (const Timeline::Stay& stay : timeline.stays) {
      // Later on, a block may come in while the last warps of another linger.
      sms.insert(stay.sm);
      most_at_once = std::max(most_at_once, std::ranges::count_if(timeline.stays, [&](const Timeline::Stay& other) {
                                return other.sm == stay.sm && other.start < (stay.end - stay.start) / 4;
                              }));
    }
    EXPECT_EQ(std::ssize(sms), schedule.card.sms);
    EXPECT_EQ(most_at_once, schedule.occupancy.blocks) << block;
    EXPECT_EQ(first_text_fault(layout_of(figure_data, {.kind = ViewKind::sms}).figure, wide_canvas, 8), "");
  }
}

// The kernel swaps x and y within its tile, so only a square block is right.
TEST_P(PlainKernel, IsTimedForEachShapeThatIsSound) {
  const bool has_gpu = GetParam() == EngineKind::gpu;
  const FigureData figure_data =
      analysed_figure_data(scene_of({"transpose", "--kernel", "tiled", "--n", "64,40", "--block", "32,32"}),
                           {.kind = ViewKind::shapes}, has_gpu ? EngineChoice::gpu : EngineChoice::cpu);
  for (const ShapeRow& row : figure_data.analyses.shapes->rows) {
    const ShapeResult result = row.result.value();
    const bool is_square = row.block.size.x == row.block.size.y;
    EXPECT_EQ(result.fault.empty(), is_square) << row.block.size.x << " x " << row.block.size.y;
    EXPECT_EQ(result.seconds.value_or(0) > 0, has_gpu && is_square);
  }
}

INSTANTIATE_TEST_SUITE_P(On, PlainKernel, ::testing::Values(EngineKind::recorder_on_cpu, EngineKind::gpu),
                         OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
