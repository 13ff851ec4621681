// What kernels compute and what is recorded of them, against values worked out here.

#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;

class Kernels : public OnEngine {
 protected:
  Trace run(const Scene& scene) { return trace_of(plan_of(scene)); }
};

TEST_P(Kernels, VectorAdditionAdds) {
  const Trace trace = run(scene_of({"--n", "1000"}));
  const std::vector<double> a = values_of(trace, "A");
  const std::vector<double> b = values_of(trace, "B");
  const std::vector<double> c = values_of(trace, "C");
  EXPECT_NE(a, b);
  for (int i = 0; i < 1000; ++i) EXPECT_EQ(c[i], static_cast<float>(a[i]) + static_cast<float>(b[i])) << i;
}

TEST_P(Kernels, AnIllegalAccessIsRecordedNotPerformedAndTheNextLaunchWorks) {
  const Trace trace = run(
      scene_of({"--n", "10", "--block", "16", "--no-guard", "--array", "A=4", "--fill", "A=iota", "--fill", "B=iota"}));
  EXPECT_THAT(values_of(trace, "C"), ElementsAre(0, 2, 4, 6, 4, 5, 6, 7, 8, 9));
  EXPECT_EQ(trace.summary->faults[trace.launch->arrays[0].region].threads, 12U);
  EXPECT_EQ(trace.summary->faults[trace.launch->arrays[2].region].threads, 6U);
  const std::vector<Touch> touches = trace.touches(trace.detail_of(15).value(), 2);
  ASSERT_EQ(touches.size(), 1U);
  EXPECT_EQ(touches[0].element, 15);
  EXPECT_FALSE(touches[0].performed);
  EXPECT_THAT(values_of(run(scene_of({"--n", "2,1,2"})), "V"), ElementsAre(0, 1, 2, 3));
}

TEST_P(Kernels, AGridStrideLoopCoversTheArray) {
  const Trace trace = run(scene_of_source(grid_stride_kernel, 1000, 64, 2));
  const std::vector<double> out = values_of(trace, "out");
  for (int i = 0; i < 1000; ++i) {
    EXPECT_EQ(out[i], 2 * i);
    EXPECT_EQ(record::owner_of(trace.mark_of(0, i)), i % 128);
  }
  // Each thread ends on one false. 1000 = 7 * 128 + 104, and thread 104 is inside the fourth warp.
  EXPECT_THAT(trace.summary->tallies.at(0).evaluations, ElementsAre(128, 1000));
  EXPECT_THAT(trace.summary->divergent.span(), ElementsAre(false, false, false, true));
  EXPECT_EQ(trace.detail_of(70).value().value_of(0), 70);
}

TEST_P(Kernels, DivergenceIsFoundHoweverLateItComes) {
  const Trace trace = run(scene_of_source(late_divergence_kernel, 64, 64, 1));
  EXPECT_THAT(trace.summary->divergent.span(), ElementsAre(true, false));
  EXPECT_THAT(trace.summary->divergent_warps, ElementsAre(0, 1));
}

TEST_P(Kernels, BarriersOrderATreeReduction) {
  Scene scene = scene_of_source(reduction_kernel, 300, 128, 3);
  scene.shared_bytes = 512;
  scene.fills["in"] = "iota";
  scene.array_sizes["sums"] = "3";
  EXPECT_THAT(values_of(run(scene), "sums"), ElementsAre(127 * 64, (128 + 255) * 64, (256 + 299) * 22));
}

TEST_P(Kernels, LanesMeetAtABarrierAfterABranchThatCouldReturn) {
  const std::vector<double> out = values_of(run(scene_of_source(return_in_branch_kernel, 64, 64, 1)), "out");
  for (int t = 0; t < 64; ++t) EXPECT_EQ(out[t], (t % 16) * (t % 16));
}

TEST_P(Kernels, AtomicsLoseNoUpdateAndAreNoCollision) {
  Scene scene = scene_of_source(histogram_kernel, 40'002, 256, 157);
  scene.array_sizes["bins"] = "7";
  scene.fills["bins"] = "zero";
  const Trace trace = run(scene);
  EXPECT_THAT(values_of(trace, "bins"), ElementsAre(5715, 5715, 5715, 5715, 5714, 5714, 5714));
  EXPECT_EQ(count(trace).arrays[0].multi_written.count, 0);
}

TEST_P(Kernels, TwoThreadsMayWriteTwoMembersOfOneElement) {
  const Trace trace = run(scene_of_source(struct_kernel, 3, 6, 1));
  EXPECT_THAT(values_of(trace, "cloud.points"), ElementsAre(10, 11, 12));
  EXPECT_EQ(count(trace).arrays[0].written.count, 3);
  EXPECT_EQ(count(trace).arrays[0].multi_written.count, 0);
}

TEST_P(Kernels, ThePartOfAVectorAccessThatIsInRangeIsPerformed) {
  Scene scene = scene_of_source(vector_tail_kernel, 6, 2, 1);
  scene.fills["in"] = "iota";
  const Trace trace = run(scene);
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_EQ(trace.status_of(0), record::Status::active);
  EXPECT_EQ(trace.status_of(1), record::Status::illegal_access);
}

TEST_P(Kernels, EachFaultIsChargedToItsThreadAndLine) {
  Scene scene = scene_of_source(faulty_kernel, 8, 8, 1);
  scene.max_steps = 100;
  scene.fills["out"] = "zero";
  const Trace trace = run(scene);
  Count thread = 1;
  for (const record::FaultSlot slot : {record::division_by_zero, record::bad_pointer, record::misaligned,
                                       record::first_allocation_region, record::step_limit, record::trapped}) {
    const record::Fault& fault = trace.summary->faults[slot];
    EXPECT_EQ(fault.threads, 1U) << slot;
    EXPECT_EQ(record::first_thread(fault), thread);
    EXPECT_EQ(record::first_line(fault), thread + 2);
    ++thread;
  }
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(0, 1, 2, 3, 4, 101, 0, 7));
}

INSTANTIATE_TEST_SUITE_P(On, Kernels, ::testing::Values(EngineKind::cpu, EngineKind::recorder_on_cpu, EngineKind::gpu),
                         OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
