#include "app/pipeline/pipeline.hpp"

#include <gmock/gmock.h>

#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;

PipelineState settled(Pipeline& pipeline) {
  for (PipelineState results = pipeline.poll();; results = pipeline.poll()) {
    if (results.settled) return results;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

TEST(Pipeline, ALaunchThatHasJustRunIsNotRunAgain) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  Scene open = scene_of_source("__global__ void k(int* p) { p[threadIdx.x] = 1; }", 8, 8, 1);
  open.open_block = true;
  pipeline.show(open);
  const PipelineState first = settled(pipeline);
  const Scene as_run = first.plan.value_or(Plan()).scene;
  ASSERT_NE(as_run, open);
  pipeline.show(as_run);
  EXPECT_EQ(settled(pipeline).figure_data->trace.summary, first.figure_data->trace.summary);
}

TEST(Pipeline, TheNewestRequestWinsEvenOverAnEndlessOne) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({}));
  settled(pipeline);
  Scene endless = scene_of_source("__global__ void k(volatile int* p) { while (*p >= 0) {} }", 1, 1, 1);
  endless.max_steps = std::numeric_limits<Count>::max();
  pipeline.show(endless);
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  EXPECT_FALSE(pipeline.poll().settled);
  for (int n = 1; n <= 50; ++n) pipeline.show(scene_of({"--n", std::to_string(n)}));
  EXPECT_EQ(settled(pipeline).figure_data->launch().data.size.x, 50);
}

TEST(Pipeline, AProblemKeepsTheLastGoodPicture) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({}));
  const auto good = settled(pipeline).figure_data;
  pipeline.show(scene_of({"--grid", "n/"}));
  const PipelineState results = settled(pipeline);
  EXPECT_EQ(results.figure_data, good);
  EXPECT_EQ(results.problem.value_or(Problem()).blame, Blame::grid);
  EXPECT_THAT(results.problem.value_or(Problem()).sentence, HasSubstr("'n/'"));
  pipeline.show(scene_of({"--n", "5"}));
  EXPECT_FALSE(settled(pipeline).problem);
}

TEST(Pipeline, DetailComesOnDemandAndLeavesTheSummaryAlone) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({"--n", "1000000"}));
  const auto first = settled(pipeline).figure_data;
  ASSERT_FALSE(first->trace.has_detail(2000));
  pipeline.want_detail(*first, {2000});
  const auto second = settled(pipeline).figure_data;
  EXPECT_EQ(second->trace.detail_of(512'007).value().value_of(0), 512'007);
  EXPECT_EQ(second->trace.summary, first->trace.summary);
}

TEST(Pipeline, IgnoresBlocksThatOnlyAnEarlierPictureHad) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  pipeline.show(scene_of({}));
  const auto figure_data = settled(pipeline).figure_data;
  pipeline.want_detail(*figure_data, {2000});
  EXPECT_EQ(settled(pipeline).figure_data, figure_data);
}

TEST(Pipeline, GivesTheGridOfALaunchThatIsStillRunning) {
  Pipeline pipeline(EngineChoice::cpu, [] {});
  Scene endless = scene_of_source("__global__ void k(volatile int* p) { while (*p >= 0) {} }", 1, 1, 7);
  endless.max_steps = std::numeric_limits<Count>::max();
  pipeline.show(endless);
  while (!pipeline.poll().coming_grid) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_EQ(pipeline.poll().coming_grid, Dim3{7});
  pipeline.stop();
  EXPECT_FALSE(settled(pipeline).coming_grid);
}

TEST(Runner, ABlockThatReadsWhatAnotherWroteIsNotRunAlone) {
  Runner runner(EngineChoice::cpu);
  Scene scene = scene_of_source("__global__ void k(int* count) { int ticket = atomicAdd(count, 1); }", 1, 256, 400);
  scene.fills["count"] = "zero";
  LaunchRun outcome = runner.run(plan_of(scene));
  runner.add_detail(outcome, {60});
  // Alone, the block would draw the first tickets; in the whole launch, block 59 runs ahead of it on the same core.
  EXPECT_GE(outcome.trace.detail_of(Count{60} * 256).value().value_of(0), 256);
}

}  // namespace
}  // namespace gridscope::testing
