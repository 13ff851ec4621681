#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

class Engines : public OnEngine {
 protected:
  void expect_agreement(const Scene& scene, bool with_values = true) {
    const Plan plan = plan_of(scene);
    CpuEngine cpu;
    const Trace expected = trace_on(cpu, plan);
    const auto several = [](record::Mark mark) { return (mark & record::several_writers) != 0; };
    const bool races = std::ranges::any_of(expected.summary->arrays,
                                           [&](const ArrayRecord& array) { return array.marks.any(several); });
    EXPECT_EQ(first_difference(expected, trace_of(plan), with_values && !races), "") << describe(scene);
  }
};

TEST_P(Engines, AgreeThreadByThreadOnSeededLaunches) {
  std::mt19937 random(2);
  for (int i = 0; i < 300; ++i) expect_agreement(random_scene(random));
}

TEST_P(Engines, AgreeOnOtherKernels) {
  for (const char* source : sample_kernels) {
    SCOPED_TRACE(source);
    Scene scene =
        scene_of_source(source, 150, 64, source == return_in_branch_kernel || source == faulty_kernel ? 1 : 3);
    scene.shared_bytes = 256;
    scene.max_steps = 200;
    // What an atomic reads depends on the order of threads.
    expect_agreement(scene, source != histogram_kernel);
  }
}

TEST_P(Engines, AgreeWhereBlocksShareOneMemberAndWriteAnother) {
  expect_agreement(scene_of_source(R"(struct Body { float x, v; };
    __global__ void k(Body* p) { p[blockIdx.x * 32 + threadIdx.x].v = p[threadIdx.x].x; })",
                                   64, 32, 2));
}

TEST_P(Engines, AgreeOnWhichSharedElementsMayRace) {
  const std::string body =
      "struct Body { float x, v; }; __global__ void k(Body* p) { int i = blockIdx.x * 32 + threadIdx.x; ";
  const std::string counts = "__global__ void k(int* p) { atomicAdd(&p[threadIdx.x % 4], 1); ";
  const auto cases =
      std::to_array<std::pair<std::string, bool>>({{body + "p[i].v = p[63 - i].x; }", false},
                                                   {body + "p[i].v = p[63 - i].v; }", true},
                                                   {counts + "}", false},
                                                   {counts + "if (threadIdx.x == 9) p[8] = p[1]; }", true}});
  for (const auto& [source, may_race] : cases) {
    const Plan plan = plan_of(scene_of_source(source, 64, 32, 2));
    CpuEngine cpu({}, cpu::Pace::tuned);
    EXPECT_EQ(count(trace_on(cpu, plan)).arrays[0].contested, may_race) << source;
    EXPECT_EQ(count(trace_of(plan)).arrays[0].contested, may_race) << source;
  }
}

TEST_P(Engines, GiveOnlyTheContentsOnRequest) {
  const Plan plan =
      plan_of(scene_of_source("__global__ void k(const int* in, int* out) { int i = blockIdx.x * 32 + threadIdx.x; if "
                              "(in[i] >= -9999) out[i] = 3 * i; }",
                              96, 32, 3));
  const Summary summary = engine().run(*plan.program, *plan.launch, {.only_contents = true}).summary;
  EXPECT_EQ(summary.arrays[0].contents, nullptr);
  std::array<int, 96> values{};
  summary.arrays[1].contents->read(0, std::as_writable_bytes(std::span(values)));
  for (int i = 0; i < 96; ++i) EXPECT_EQ(values[i], 3 * i);
}

TEST_P(Engines, AgreeWhereAWarpSpansRows) {
  for (const char* block : {"16,16", "8,8", "24,3", "48,2"}) {
    for (const char* n : {"96,20", "100,21"}) expect_agreement(scene_of({"--n", n, "--block", block, "--no-guard"}));
  }
  expect_agreement(scene_of({"--n", "16,9,10", "--block", "8,8,8"}));
  expect_agreement(scene_of({"matrix-product", "--n", "32,32", "--block", "16,16"}));
}

TEST_P(Engines, AgreeOnLargeLaunches) {
  if (GetParam() != EngineKind::gpu) GTEST_SKIP() << "Too slow for the recorder on the CPU.";
  expect_agreement(scene_of({"--n", "3000001", "--block", "1024", "--no-guard"}));
  expect_agreement(scene_of({"--n", "1921,1081", "--block", "32,8", "--no-guard"}));
  expect_agreement(scene_of({"--n", "1920,1081", "--block", "16,16"}));
  expect_agreement(scene_of({"--n", "100,101,102", "--block", "8,8,16"}));
  expect_agreement(scene_of({"--n", "2,65535", "--block", "1,1"}));
}

TEST_P(Engines, StartAfreshOnAConstantArrayThatWasWritten) {
  const Plan plan = plan_of(
      scene_of_source("__constant__ int c[4];\n__global__ void k(int* out) { out[0] = ((int*)c)[0]++; }", 1, 1, 1));
  const std::vector<double> first = values_of(trace_of(plan), "out");
  EXPECT_EQ(values_of(trace_of(plan), "out"), first);
}

TEST_P(Engines, GiveTheSameDetailForBlocksRunAlone) {
  const Plan plan = plan_of(scene_of({"--n", "76,62", "--block", "16,16"}));
  const Trace whole = trace_of(plan);
  Trace part = whole;
  part.details = {std::make_shared<Detail>(
      engine().run(*plan.program, *plan.launch, {.detailed_blocks = {19, 4, 7}, .whole = false}).detail)};
  EXPECT_EQ(part.details[0]->blocks, (std::vector<Count>{4, 7, 19}));
  part.details.push_back(whole.details[0]);
  EXPECT_EQ(first_difference(whole, part, true), "");
}

INSTANTIATE_TEST_SUITE_P(CpuAgainst, Engines, ::testing::Values(EngineKind::recorder_on_cpu, EngineKind::gpu),
                         OnEngine::name);

TEST(EngineComparison, NoticesADifferentRecord) {
  const LaunchRun first = run_of(scene_of({"--n", "1000"}));
  const LaunchRun second = run_of(scene_of({"--n", "1000", "--set", "n=999"}));
  EXPECT_EQ(first_difference(first.trace, first.trace, true), "");
  EXPECT_EQ(first_difference(first.trace, second.trace, true),
            "thread 0 of block 0: event 0: 0x0, 0x3e8 and 0x0, 0x3e7");
}

}  // namespace
}  // namespace gridscope::testing
