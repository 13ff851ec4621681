// These tests cover threads that cooperate: shuffles, votes, barriers that count, and waits for each other.

#include <gtest/gtest.h>

#include <functional>

#include "app/compile/compile_program.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

using Value = std::int64_t;
constexpr Value all = 0xffffffff;

class Warps : public OnEngine {
 protected:
  struct Row {
    std::string_view code;
    std::function<Value(int thread)> expected;
  };

  /// Runs the rows in order in one block. Each sets `v`, and sees `t`, `lane`, `all` and a shared `int s[2]` of zeros.
  Summary expect_rows(int block, const std::vector<Row>& rows) {
    std::string source =
        R"(#define READ(name) [] { unsigned r; asm volatile("mov.u32 %0, %%" #name ";" : "=r"(r)); return r; }()
__global__ void k(long long* out) {
  const unsigned all = ~0u; const int t = threadIdx.x, lane = t % 32; __shared__ int s[2];
  if (t == 0) s[0] = s[1] = 0;
  __syncthreads();
)";
    for (std::size_t i = 0; i < rows.size(); ++i)
      source += fmt::format("{{ long long v = 0; {}; out[{} + t] = v; }}\n", rows[i].code, i * block);
    std::vector<Value> values(rows.size() * block);
    Summary summary = run_in_place(compile_program(source + "}"), 1, block, std::as_writable_bytes(std::span(values)));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::vector<Value> expected(block);
      for (int thread = 0; thread < block; ++thread) expected[thread] = rows[i].expected(thread);
      EXPECT_EQ(std::vector(values.data() + i * block, values.data() + (i + 1) * block), expected) << rows[i].code;
    }
    return summary;
  }

  void expect_rows_without_fault(int block, const std::vector<Row>& rows) {
    EXPECT_EQ(expect_rows(block, rows).faults, Summary().faults);
  }
};

TEST_P(Warps, ShufflesMoveValuesWithinTheirWidth) {
  expect_rows_without_fault(
      64, {
              {"v = __shfl_sync(all, t, 35)", [](int t) { return t / 32 * 32 + 3; }},
              {"v = __shfl_sync(all, t, lane + 1, 8)", [](int t) { return t / 8 * 8 + (t + 1) % 8; }},
              {"v = __shfl_up_sync(all, t, 3)", [](int t) { return t % 32 < 3 ? t : t - 3; }},
              {"v = __shfl_up_sync(all, t, 1, 4)", [](int t) { return t % 4 < 1 ? t : t - 1; }},
              {"v = __shfl_down_sync(all, t, 5, 16)", [](int t) { return t % 16 < 11 ? t + 5 : t; }},
              {"v = __shfl_xor_sync(all, t, 5)", [](int t) { return t ^ 5; }},
              {"v = __shfl_xor_sync(all, t, 8, 8)", [](int t) { return t & ~8; }},
              {"v = __shfl_xor_sync(all, t * 0x100000001LL, 1)", [](int t) { return (t ^ 1) * 0x100000001; }},
              {"v = 4 * __shfl_down_sync(all, t + 0.25, 1)", [](int t) { return 4 * (t % 32 < 31 ? t + 1 : t) + 1; }},
              {"v = 2 * __shfl_sync(all, t + 0.5f, 0)", [](int t) { return t / 32 * 64 + 1; }},
              {"if (lane < 4) v = __shfl_xor_sync(0xf, t, 1)", [](int t) { return t % 32 < 4 ? t ^ 1 : 0; }},
              {"if (t % 2) v = __shfl_xor_sync(all, -t, 1); else v = __shfl_xor_sync(all, t, 1)",
               [](int t) { return t % 2 == 1 ? t - 1 : -t - 1; }},
          });
}

TEST_P(Warps, VotesAndMatchesSeeTheLanesOfTheirMask) {
  expect_rows_without_fault(
      64,
      {
          {"v = __ballot_sync(all, t % 4 == 1)", [](int) { return 0x22222222; }},
          {"v = __ballot_sync(lane < 8 ? 0xff : ~0xff, t % 2)", [](int t) { return t % 32 < 8 ? 0xaa : 0xaaaaaa00; }},
          {"v = __all_sync(all, t != 40)", [](int t) { return t < 32; }},
          {"v = __any_sync(all, t == 40)", [](int t) { return t >= 32; }},
          {"v = __uni_sync(all, t == 40)", [](int t) { return t < 32; }},
          {"v = __match_any_sync(all, t / 8)", [](int t) { return Value{0xff} << t % 32 / 8 * 8; }},
          {"v = __match_any_sync(all, (t % 2LL) << 40)", [](int t) { return Value{0x55555555} << t % 2; }},
          {"int p; v = __match_all_sync(all, t / 40, &p); v += p", [](int t) { return t < 32 ? all + 1 : 0; }},
      });
}

TEST_P(Warps, TheActiveMaskFollowsTheKernelsOwnBranches) {
  expect_rows_without_fault(
      40, {
              {"v = __activemask()", [](int t) { return t < 32 ? all : 0xff; }},
              {"if (t % 2) v = __activemask()", [](int t) { return t % 2 * (t < 32 ? 0xaaaaaaaa : 0xaa); }},
              {"for (int i = 0; i < lane; i++) v++; v = __activemask()", [](int t) { return t < 32 ? all : 0xff; }},
              {"for (int i = 0; i < 4; i++) if (i == t % 4) v = __activemask()",
               [](int t) { return Value{t < 32 ? 0x11111111 : 0x11} << t % 4; }},
          });
}

TEST_P(Warps, BarriersCountTheThreadsThatAreLeft) {
  expect_rows_without_fault(
      70, {
              {"v = __syncthreads_count(t % 3 == 0)", [](int) { return 24; }},
              {"v = __syncthreads_and(t != 69) + 2 * __syncthreads_and(t < 70)", [](int) { return 2; }},
              {"v = __syncthreads_or(t == 69) + 2 * __syncthreads_or(t == 70)", [](int) { return 1; }},
              {"if (t >= 50) return; v = __syncthreads_count(1)", [](int t) { return t < 50 ? 50 : 0; }},
          });
}

TEST_P(Warps, NoLaneWaitsForOneThatIsGoneOrNeverComes) {
  expect_rows_without_fault(
      40, {
              {"v = __ballot_sync(all, 1)", [](int t) { return t < 32 ? all : 0xff; }},
              {"if (lane < 4) v = __ballot_sync(all, 1); __syncthreads()", [](int t) { return t % 32 < 4 ? 0xf : 0; }},
              {"if (lane < 4) v = __shfl_sync(all, t, 1); else __syncwarp(); __syncthreads()",
               [](int t) { return t % 32 < 4 ? t / 32 * 32 + 1 : 0; }},
              {"if (lane < 4) v = __shfl_down_sync(0xf, 7, 2)", [](int t) { return t % 32 < 2 ? 7 : 0; }},
              {"v = __shfl_sync(all, 7, 20)", [](int t) { return t < 32 ? 7 : 0; }},
              {"__syncwarp(0); __syncwarp(2); __syncwarp(t); v = 1", [](int) { return 1; }},
              {"if (t % 2) return; v = __ballot_sync(all, 1)",
               [](int t) { return t % 2 == 1 ? 0
                                  : t < 32   ? 0x55555555
                                             : 0x55; }},
          });
}

TEST_P(Warps, ASpinLockLetsEveryThreadIn) {
  expect_rows_without_fault(70, {{R"(while (atomicCAS(&s[0], 0, 1) != 0) __nanosleep(10);
                                     ((volatile int*)s)[1] += t;
                                     __threadfence();
                                     atomicExch(&s[0], 0);
                                     __syncthreads();
                                     v = s[1])",
                                  [](int) { return 69 * 70 / 2; }}});
}

TEST_P(Warps, AThreadMayWaitForALaterOne) {
  expect_rows_without_fault(
      64,
      {
          {"if (t == 0) while (atomicAdd(&s[0], 0) == 0) {} else if (t == 63) atomicAdd(&s[0], 1); __syncwarp(); v = 1",
           [](int) { return 1; }},
          {"volatile int* f = s + 1; if (t == 0) while (!*f) {} if (t == 1) *f = 5; __syncthreads(); v = *f",
           [](int) { return 5; }},
      });
}

TEST_P(Warps, AnEndlessWaitEndsAtTheStepLimit) {
  const Summary summary =
      expect_rows(2, {{"while (t == 0 && !*(volatile int*)s) {} __syncwarp(); s[0] = v = 1", [](int t) { return t; }}});
  EXPECT_EQ(summary.faults[record::step_limit].threads, 1U);
}

TEST_P(Warps, SpecialRegistersDescribeTheLaneAndClocksMove) {
  expect_rows_without_fault(
      64,
      {
          {"v = READ(laneid)", [](int t) { return t % 32; }},
          {"v = READ(lanemask_eq)", [](int t) { return Value{1} << t % 32; }},
          {"v = READ(lanemask_lt)", [](int t) { return all >> (32 - t % 32); }},
          {"v = READ(lanemask_le)", [](int t) { return all >> (31 - t % 32); }},
          {"v = READ(lanemask_gt)", [](int t) { return all << (t % 32 + 1) & all; }},
          {"v = READ(lanemask_ge)", [](int t) { return all << t % 32 & all; }},
          {"v = READ(warpid) < READ(nwarpid) && READ(smid) < READ(nsmid)", [](int) { return 1; }},
          {"long long start = clock64(); while (clock64() - start < 5000) {} v = 1", [](int) { return 1; }},
          {"unsigned start = READ(clock); while (READ(clock) == start) {} v = 1", [](int) { return 1; }},
          {R"(do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(v)); while (v == 0); v = 1)", [](int) { return 1; }},
      });
}

INSTANTIATE_TEST_SUITE_P(On, Warps, all_engines(), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
