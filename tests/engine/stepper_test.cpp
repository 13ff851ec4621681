// These tests compare stepping with the algorithms as they are worked through here.

#include "app/engine/cpu/stepper.hpp"

#include <gmock/gmock.h>

#include "app/analysis/step_history.hpp"
#include "app/compile/parse_source.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/source/statements.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;

StepHistory step_history_for(const Plan& plan, const StepRequest& request = {}) {
  return step_history_of(step_through_block(*plan.program, *plan.launch, request), *plan.launch);
}

/// Returns "line:threads" for each step.
std::string outline_of(const StepTrace& step_trace) {
  std::string text;
  for (const TracedStep& step : step_trace.steps) {
    int threads = 0;
    for (const std::uint32_t lanes : step.lanes) threads += std::popcount(lanes);
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", step.lines.first, threads);
  }
  return text;
}

TEST(Statements, GoByTheirEndsAndNotByLines) {
  const std::vector<Lines> lines =
      statements_of(*parse_source("#define A 1\nvoid f(int a,\n int b) {\n int c = a\n + b;\n if (c)\n c++;\n else {\n"
                                  " for (;c;) c--;\n }\n}"));
  EXPECT_THAT(std::span(lines).subspan(1, 11),
              ElementsAre(Lines{}, Lines{2, 3}, Lines{2, 3}, Lines{4, 5}, Lines{4, 5}, Lines{6, 6}, Lines{7, 7},
                          Lines{}, Lines{9, 9}, Lines{}, Lines{}));
}

TEST(StepTrace, OfTheTreeHalvesItsThreadsAtEachTurn) {
  const StepHistory history = step_history_for(plan_of(scene_of({"average"})));
  EXPECT_EQ(outline_of(history.step_trace),
            "1:8 4:8 5:8 6:8 7:8 8:8 9:8 10:8 11:4 12:8 13:8 8:8 9:8 10:8 11:2 12:8 13:8 8:8 9:8 10:8 11:1 12:8 13:8 "
            "8:8 15:8 16:1");
  // The versions are those of `in`, four of `s`, and `part`.
  ASSERT_EQ(history.versions.size(), 6U);
  for (const Write& write : history.writes) {
    if (write.version >= 2 && write.version <= 4) {
      EXPECT_THAT(write.sources, ElementsAre(write.place + (16U >> write.version), write.place));
    }
  }
  EXPECT_EQ(history.barrier_from(0, 1), 4U);
  EXPECT_EQ(history.barrier_from(9, -1), 4U);
  EXPECT_EQ(history.barrier_from(21, 1), 25U);
}

TEST(StepTrace, OfTheScanHasTheMinimumOfTwiceAsManyAfterEachRound) {
  for (const StepRequest& request : {StepRequest{1}, StepRequest{1, 2}}) {
    const Plan plan = plan_of(scene_of({"minimum-scan", "--n", "200", "--block", "100"}));
    const StepHistory history = step_history_for(plan, request);
    Count checked = 0;
    for (const Write& write : history.writes) {
      const SteppedArray& stepped = history.arrays[write.array];
      if (plan.launch->arrays[stepped.array].name != "s") continue;
      const Count t = stepped.elements[write.place];
      const Count reach = Count{1} << (history.versions[write.version].round - 1);
      std::uint64_t least = 1000;
      for (Count i = std::max<Count>(t - reach + 1, 0); i <= t; ++i)
        least = std::min(least, plan.launch->arrays[0].initial_bits(100 + i));
      EXPECT_EQ(write.bits, least);
      ++checked;
    }
    EXPECT_EQ(checked, 100 + 99 + 98 + 96 + 92 + 84 + 68 + 36);
  }
}

TEST(StepTrace, HasEveryValueOfAVariableAndAStepForEachTurnOfALoopOnOneLine) {
  const Plan plan =
      plan_of(scene_of_source("__global__ void k(float* a) {\n float x = 1;\n for (int j = 0; j < threadIdx.x; ++j) x "
                              "*= 1.5f;\n a[threadIdx.x] = x;\n}",
                              4, 4, 1));
  const StepTrace step_trace = step_history_for(plan).step_trace;
  EXPECT_EQ(outline_of(step_trace), "1:4 2:4 3:4 3:3 3:2 3:1 4:4");
  std::vector<float> values;
  for (const TracedStep& step : step_trace.steps) {
    for (const Assignment& set : step.assignments) {
      const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(set.bits));
      if (set.thread == 3 && set.variable == plan.program->variables.size() &&
          (values.empty() || values.back() != value))
        values.push_back(value);
    }
  }
  EXPECT_THAT(values, ElementsAre(1, 1.5, 2.25, 3.375));
}

TEST(StepTrace, TakesOneOfTwoOrdersWhichARaceTellsApart) {
  const Plan plan =
      plan_of(scene_of_source("__global__ void k(int* out) {\n __shared__ int s[64];\n s[threadIdx.x] = 7;\n "
                              "out[threadIdx.x] = s[63 - threadIdx.x];\n}",
                              64, 64, 1));
  EXPECT_EQ(step_history_for(plan).writes.back().bits, 7U);
  EXPECT_EQ(step_history_for(plan, {0, 0}).writes.back().bits, 0xCDCDCDCDU);
}

TEST(StepTrace, EndsWithWhatTheLaunchWrites) {
  std::vector<Scene> scenes = {scene_of({"transpose", "--kernel", "tiled"}),
                               scene_of({"matrix-product"}),
                               scene_of({"smoothing"}),
                               scene_of({"functions-and-ptx"}),
                               scene_of({"k-per-thread"}),
                               scene_of_source(return_in_branch_kernel, 150, 64, 1)};
  for (const Scene& scene : scenes) {
    const Plan plan = plan_of(scene);
    const Trace trace = run_of(scene).trace;
    const StepHistory history = step_history_for(plan, {plan.launch->blocks() - 1});
    std::map<std::pair<std::size_t, Count>, std::uint64_t> last;
    for (const Write& write : history.writes) {
      const SteppedArray& stepped = history.arrays[write.array];
      if (plan.launch->arrays[stepped.array].space == record::Space::global)
        last[{stepped.array, stepped.elements[write.place]}] = write.bits;
    }
    EXPECT_FALSE(last.empty());
    for (const auto& [place, bits] : last) EXPECT_EQ(bits, trace.final_bits(place.first, place.second)) << scene.source;
  }
}

TEST(StepTrace, OfAnEndlessLoopIsCutShortAndSaysSo) {
  for (const char* loop : {"for (unsigned i = 0; i != 1; i += 2) {}", "while (a[0] >= 0) a[1] += 1;"}) {
    const StepTrace step_trace =
        step_history_for(
            plan_of(scene_of_source(fmt::format("__global__ void k(volatile int* a) {{\n{}\n}}", loop), 2, 2, 1)))
            .step_trace;
    EXPECT_FALSE(step_trace.whole);
  }
}

}  // namespace
}  // namespace gridscope::testing
