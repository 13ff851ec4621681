// These tests cover what only shows in launches of more than a few pages, slices or bits.

#include <gmock/gmock.h>

#include <future>
#include <set>

#include "app/engine/gpu/slicer.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using record::Access;
using ::testing::AllOf;
using ::testing::HasSubstr;

class Scale : public OnEngine {
 protected:
  /// The trace has detail for the first block and the last.
  Trace summary_of(const Scene& scene) {
    const Plan plan = plan_of(scene);
    Record record = engine().run(*plan.program, *plan.launch, {{0, plan.launch->blocks() - 1}});
    return {plan.program,
            plan.launch,
            std::make_shared<Summary>(std::move(record.summary)),
            {std::make_shared<Detail>(std::move(record.detail))}};
  }

  Count size_for(Count on_cpu, Count simulated) const {
    return GetParam() == EngineKind::recorder_on_cpu ? simulated : on_cpu;
  }
};

/// Returns an element's mark, from the lists of who did what to it.
record::Mark mark_from(const std::set<Count>& readers, const std::set<Count>& writers, Count block_size) {
  std::set<Count> all = readers;
  all.insert(writers.begin(), writers.end());
  if (all.empty()) return 0;
  const record::Mark strongest =
      writers.empty() ? record::claim(Access::read, *readers.begin()) : record::claim(Access::write, *writers.begin());
  return strongest | (readers.empty() ? 0 : record::was_read) | (writers.size() > 1 ? record::several_writers : 0) |
         (all.size() > 1 ? record::several_threads : 0) |
         (*all.begin() / block_size != *all.rbegin() / block_size ? record::several_blocks : 0);
}

TEST_P(Scale, MarksOfWholeWarpsAndOfSingleLanesJoinAsPlainEnumerationSays) {
  constexpr Count n = 5 * record::page_size;
  constexpr Count threads = 14'400;
  const Trace trace = summary_of(scene_of_source(R"(__global__ void k(int* p) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = p[i] + p[i + 64];
    if (i < 2000) sum += p[i + 1] + p[i / 5];
    if (i >= 4096) p[i / 2048 % 2 == 0 ? i : i - 4000] = sum;
    if (i % 1000 == 7 || i < 40) p[16500 - i] = sum;
  })",
                                                 n, 96, threads / 96));
  std::vector<std::set<Count>> readers(n);
  std::vector<std::set<Count>> writers(n);
  for (Count i = 0; i < threads; ++i) {
    for (const Count element : {i, i + 64, i < 2000 ? i + 1 : i, i < 2000 ? i / 5 : i}) readers[element].insert(i);
    if (i >= 4096) writers[i / 2048 % 2 == 0 ? i : i - 4000].insert(i);
    if (i % 1000 == 7 || i < 40) writers[16500 - i].insert(i);
  }
  for (Count i = 0; i < n; ++i) ASSERT_EQ(trace.mark_of(0, i), mark_from(readers[i], writers[i], 96)) << i;
}

TEST_P(Scale, PagesThatDifferInOnePlaceAreKeptApart) {
  // Owners fall, so the place that is left out in page 1 would belong to the thread just before the page's first.
  const Count n = size_for(3000, 4) * record::page_size;
  const Trace trace = summary_of(scene_of_source(R"(__global__ void k(int* p, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (n - 1 - i != 4097) p[n - 1 - i] = i;
  })",
                                                 n, 256, n / 256));
  for (Count i = 0; i < n; i += i < 20'000 ? 1 : 997) {
    ASSERT_EQ(trace.mark_of(0, i), i == 4097 ? 0 : record::claim(Access::write, n - 1 - i)) << i;
    ASSERT_TRUE(i == 4097 || std::cmp_equal(trace.final_bits(0, i), n - 1 - i)) << i;
  }
  const Counts counts = count(trace);
  EXPECT_EQ(counts.threads(is_filtered).count, 1);
  EXPECT_EQ(counts.threads(is_filtered).first, n - 1 - 4097);
  EXPECT_EQ(counts.divergent_warps, 1);
}

TEST_P(Scale, SlicesOfAGridOfThreeAxesSeeTheWholeGrid) {
  const Count depth = size_for(4001, 5);
  Scene scene = scene_of_source(R"(__global__ void k(int* p) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    for (int turn = 0; turn < 1 + (block == 77 ? 1100 + threadIdx.x : 0); ++turn)
      if (threadIdx.x == 0) p[block] = blockIdx.x + 10 * blockIdx.y + 100 * blockIdx.z + gridDim.z;
  })",
                                depth * 7 * 9, 33, 1);
  scene.grid = {{"7", "9", std::to_string(depth)}, 3};
  const Trace trace = summary_of(scene);
  for (Count i = 0; i < depth * 7 * 9; ++i)
    ASSERT_EQ(trace.final_bits(0, i), i % 7 + i / 7 % 9 * 10 + i / 63 * 100 + depth) << i;
  // Only in block 77 do a warp's threads leave the loop at different turns. The second warp has one thread.
  EXPECT_THAT(trace.summary->divergent_warps, ::testing::Contains(1));
  EXPECT_EQ(trace.summary->tallies.back().evaluations[1], depth * 7 * 9 + 1100);
}

TEST_P(Scale, InputsThatAKernelWroteAreNotHandedToTheNextRun) {
  const Scene scene =
      scene_of_source("__global__ void k(float* a, float* b) { a[threadIdx.x] += 1 + b[threadIdx.x]; }", 32, 32, 1);
  const std::vector<double> first = values_of(summary_of(scene), "a");
  const Plan plan = plan_of(scene);
  engine().run(*plan.program, *plan.launch, {.detailed_blocks = {0}, .whole = false});
  EXPECT_EQ(values_of(summary_of(scene), "a"), first);
  EXPECT_EQ(first, values_of(run_of(scene).trace, "a"));
}

TEST_P(Scale, ALaunchPastTheMemoryIsRefusedWithItsSizeAndTheLimit) {
  // The launch needs 4 bytes and a mark of 1 for each element of three arrays, and a little over 1 byte for each
  // thread.
  EXPECT_THAT(
      complaint_of([&] { summary_of(scene_of({"--n", "200000,200000", "--block", "16,16"})); }),
      AllOf(HasSubstr("40,000,000,000 threads needs "), HasSubstr("GB of memory, and gridscope uses at most ")));
}

TEST_P(Scale, AnEndlessLaunchShowsProgressAndStops) {
  if (GetParam() == EngineKind::recorder_on_cpu)
    GTEST_SKIP() << "The simulated device cannot be reached while it runs.";
  Scene scene = scene_of_source("__global__ void k(volatile int* p) { while (p[0] >= 0) {} }", 8, 64, 1000);
  scene.max_steps = Count{1} << 50;
  const Plan plan = plan_of(scene);
  Progress progress;
  std::stop_source stop;
  auto running = std::async(std::launch::async, [&] {
    engine().run(*plan.program, *plan.launch, {.stop = stop.get_token(), .progress = &progress});
  });
  while (!progress.advance() && running.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
  }
  EXPECT_EQ(progress.advance().value_or(Advance()).text(), "Running 64,000 threads: 0%");
  stop.request_stop();
  EXPECT_THROW(running.get(), Cancelled);
  EXPECT_FALSE(progress.advance());
}

TEST_P(Scale, OneBadThreadInABillionIsCountedExactly) {
  if (GetParam() != EngineKind::gpu) GTEST_SKIP() << "The test of int overflow has as many threads on the CPU.";
  constexpr Count n = Count{1} << 30;
  constexpr Count bad = 987'654'321;
  const Trace trace = summary_of(scene_of_source(R"(__global__ void k(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i == 987654321 ? -1 : i] = in[i] + 1;
  })",
                                                 n, 256, n / 256));
  const Counts counts = count(trace);
  EXPECT_EQ(counts.threads(is_illegal).count, 1);
  EXPECT_EQ(counts.threads(is_illegal).first, bad);
  EXPECT_EQ(counts.arrays[0].read, n);
  EXPECT_EQ(counts.arrays[1].unwritten.count, 1);
  EXPECT_EQ(counts.arrays[1].unwritten.first, bad);
  EXPECT_EQ(record::owner_of(trace.mark_of(1, n - 1)), n - 1);
  const auto value = [&](std::size_t array) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(trace.final_bits(array, n - 1)));
  };
  EXPECT_EQ(value(1), value(0) + 1);
}

INSTANTIATE_TEST_SUITE_P(On, Scale, ::testing::Values(EngineKind::cpu, EngineKind::recorder_on_cpu, EngineKind::gpu),
                         OnEngine::name);

TEST(MemoryBudget, CountsWhatAScatterNeedsAsItGoes) {
  const Plan plan = plan_of(scene_of_source(R"(__global__ void k(float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[n - 1 - i] = 1;
  })",
                                            1'024'000, 256, 4000));
  // Before the run, an element needs 4 + 1 + 1/128 bytes and a thread 1 + 1/32. During the run, an element needs 8
  // more.
  EXPECT_EQ(
      complaint_of([&] { CpuEngine(6'000'000).run(*plan.program, *plan.launch, {}); }),
      "This launch of 1,024,000 threads needs 6.2 MB of memory, and gridscope uses at most 6.0 MB of this computer's.");
  EXPECT_THAT(complaint_of([&] { CpuEngine(9'000'000).run(*plan.program, *plan.launch, {}); }),
              HasSubstr("more memory than the 9.0 MB"));
  EXPECT_EQ(CpuEngine(30'000'000).run(*plan.program, *plan.launch, {}).summary.arrays[0].marks[0],
            record::claim(Access::write, 1'023'999));
}

TEST(Slicer, CoversEachBlockOnceAndFollowsTheTimeThatSlicesTake) {
  const Plan plan = plan_of(scene_of({"--n", "32000", "--block", "32"}));
  const Detail detail(*plan.program, *plan.launch, {0, 1, 500, 999});
  gpu::Slicer slicer(*plan.launch, detail, {.whole = true}, {10, 300});
  std::string slices;
  // A block takes 0.125 ms, so 160 take the 20 ms that a slice should.
  while (const std::optional<gpu::Slice> slice = slicer.next()) {
    slices += fmt::format("{}{} ", slice->blocks.end, slice->detail ? fmt::format("@{}", *slice->detail) : "");
    slicer.took(std::chrono::duration<double, std::milli>(
        0.12499 * static_cast<double>(slice->blocks.end - slice->blocks.begin)));
  }
  EXPECT_EQ(slices, "2@0 12 172 332 492 500 501@64 661 821 981 999 1000@96 ");
}

TEST(Progress, SaysHowLongIsLeft) {
  using std::chrono::seconds;
  EXPECT_EQ((Advance{"Running", 0.25, seconds(4)}).text(), "Running: 25%, about 12 s left");
  EXPECT_EQ((Advance{"Running", 0.01, seconds(4)}).text(), "Running: 1%, about 7 min left");
  EXPECT_EQ((Advance{"Running", 0.0001, seconds(4)}).text(), "Running: 0%, about 11 h left");
}

}  // namespace
}  // namespace gridscope::testing
