// These tests compare what kernels compute, and what is recorded of them, with values worked out here.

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

TEST_P(Kernels, APackedStructMayStartWithAnAddress) {
  const Trace trace = run(scene_of_source(R"(struct __attribute__((packed)) S { char c; int* p; };
    __device__ int x[2] = {4, 5};
    __device__ S s = {1, x + 1};
    __global__ void k(int* out) { *out = *s.p + s.c; })",
                                          1, 1, 1));
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(6));
}

TEST_P(Kernels, AVectorMayBeLoadedOverItsOwnAddress) {
  Scene scene = scene_of_source(R"(__global__ void k(long long* out, const long long* in) {
    asm("ld.v2.u64 {%0, %1}, [%0];" : "+l"(in), "=l"(out[0]));
  })",
                                2, 1, 1);
  scene.fills["in"] = "iota";
  EXPECT_EQ(values_of(run(scene), "out").front(), 1);
}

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

TEST_P(Kernels, AllOfSharedMemoryCanBeUsedWhateverTheSizesOfItsArrays) {
  const Trace trace = run(scene_of_source(R"(__global__ void k(int* out) {
    __shared__ char a[3], b[49149];
    a[2] = 3, b[49148] = 4;
    out[0] = a[2] * b[49148];
  })",
                                          1, 1, 1));
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(12));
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
  EXPECT_THAT(unpacked(trace.summary->divergent), ElementsAre(0, 0, 0, 1));
  EXPECT_EQ(trace.detail_of(70).value().value_of(0), 70);
}

TEST_P(Kernels, DivergenceIsFoundHoweverLateItComes) {
  const Trace trace = run(scene_of_source(late_divergence_kernel, 64, 64, 1));
  EXPECT_THAT(unpacked(trace.summary->divergent), ElementsAre(1, 0));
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

TEST_P(Kernels, AMarkSaysWhetherSeveralThreadsTouchedIt) {
  const Trace trace = run(scene_of_source(R"(__global__ void k(int* a) {
    int t = threadIdx.x;
    if (t == 0) a[0] += a[1];
    if (t == 1) ((char*)a)[8] = a[1];
    if (t == 2) ((char*)a)[9] = 1;
  })",
                                          3, 3, 1));
  const auto several = [&](Count element) { return (trace.mark_of(0, element) & record::several_threads) != 0; };
  EXPECT_THAT((std::array{several(0), several(1), several(2)}), ElementsAre(false, true, false));
}

TEST_P(Kernels, AFaultCountsItsThreadsThatAreOutOfBounds) {
  const Trace trace = run(scene_of({"--n", "10", "--block", "16", "--no-guard", "--array", "A=4"}));
  const record::Fault& fault = trace.summary->faults[trace.launch->arrays[0].region];
  EXPECT_EQ(fault.threads, 12U);
  EXPECT_EQ(fault.out_of_bounds_threads, 6U);
}

TEST_P(Kernels, EachBarrierIsAnEventWithItsLine) {
  Scene scene = scene_of_source(reduction_kernel, 4, 4, 1);
  scene.shared_bytes = 16;
  const Trace trace = run(scene);
  std::vector<std::uint32_t> lines;
  const ThreadDetail thread = trace.detail_of(3).value();
  for (const record::Event& event : thread.events) {
    if (event.kind == record::EventKind::barrier) lines.push_back(event.site);
  }
  EXPECT_THAT(lines, ElementsAre(6, 9, 9));
}

TEST_P(Kernels, AFailedAssertionEndsItsThread) {
  Scene scene = scene_of_source(
      "__global__ void k(int* out) {\n  assert(threadIdx.x % 3 != 1);\n  out[threadIdx.x] = 1;\n}", 6, 6, 1);
  scene.fills["out"] = "zero";
  const Trace trace = run(scene);
  const record::Fault& fault = trace.summary->faults[record::failed_assertion];
  EXPECT_EQ(fault.threads, 2U);
  EXPECT_EQ(record::first_thread(fault), 1);
  EXPECT_EQ(record::first_line(fault), 2);
  EXPECT_EQ(trace.summary->faults[record::trapped].threads, 0U);
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(1, 0, 1, 1, 0, 1));
}

TEST_P(Kernels, AParameterHasAnAddress) {
  Scene scene = scene_of_source(R"(struct Pair { int a, b; __device__ int sum() const { return a + b; } };
  __device__ int second(const Pair& pair) { return pair.b; }
  __global__ void k(int* out, Pair p, const __grid_constant__ Pair q) {
    out[0] = p.sum();
    out[1] = second(q);
    out[2] = (&q.a)[threadIdx.x];
  })",
                                3, 1, 1);
  scene.scalars = {{"p.a", "1"}, {"p.b", "2"}, {"q.a", "10"}, {"q.b", "20"}};
  EXPECT_THAT(values_of(run(scene), "out"), ElementsAre(3, 20, 10));
}

TEST_P(Kernels, TheLoopsOfMemcpyAndMemsetAreNoConditions) {
  Scene scene = scene_of_source(R"(__global__ void k(int* out, int n) {
    int zeros[100] = {0};
    memcpy(out, out + 4, n);
    memset(out + 2, 1, n / 2);
    int i = 0;
    do { out[7] = zeros[n] + i; } while (++i < 3);
  })",
                                8, 1, 1);
  scene.fills["out"] = "iota";
  const Trace trace = run(scene);
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(4, 5, 0x01010101, 3, 4, 5, 6, 2));
  ASSERT_EQ(trace.program->conditions.size(), 1U);
  EXPECT_EQ(trace.program->conditions[0].line, 6);
}

TEST_P(Kernels, ASwitchFallsThrough) {
  const Trace trace = run(scene_of_source(R"(__global__ void k(int* out) {
    int v = 0;
    switch (threadIdx.x) { case 0: v += 1; case 1: v += 2; break; case 2: v = 7; break; case 4: v = 8; break; default: v = -1; }
    out[threadIdx.x] = v;
  })",
                                          5, 5, 1));
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(3, 2, 7, -1, 8));
}

TEST_P(Kernels, AnAtomicOnLocalMemoryIsABadPointer) {
  const Trace trace = run(scene_of_source(
      "__global__ void k(int* out) { int v[2] = {}; atomicAdd(v + threadIdx.x, 1); *out = *v; }", 1, 1, 1));
  EXPECT_EQ(trace.summary->faults[record::bad_pointer].threads, 1U);
  EXPECT_THAT(values_of(trace, "out"), ElementsAre(0));
}

INSTANTIATE_TEST_SUITE_P(On, Kernels, all_engines(), OnEngine::name);

TEST(Detail, SaysWhetherFewerBlocksWouldKeepMoreEvents) {
  const Plan looping = plan_of(scene_of_source(grid_stride_kernel, 1000, 64, 100));
  EXPECT_FALSE(Detail(*looping.program, *looping.launch, {0}).could_keep_more());
  EXPECT_TRUE(Detail(*looping.program, *looping.launch, block_range(*looping.launch)).could_keep_more());
  const Plan straight = plan_of(scene_of({"--n", "6400"}));
  EXPECT_FALSE(Detail(*straight.program, *straight.launch, block_range(*straight.launch)).could_keep_more());
}

}  // namespace
}  // namespace gridscope::testing
