#include <gmock/gmock.h>

#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

class EndlessLoops : public OnEngine {
 protected:
  /// Returns how many of 64 threads are found to be stuck, and how many come to the limit of 500 turns.
  std::pair<Count, Count> stopped_in(std::string_view body) {
    Scene scene = scene_of_source(fmt::format("__global__ void k(int* a, int n) {{ int i = threadIdx.x;\n{}\n}}", body),
                                  64, 64, 1);
    scene.max_steps = 500;
    const Trace trace = trace_of(plan_of(scene));
    return {trace.summary->faults[record::endless_loop].threads, trace.summary->faults[record::step_limit].threads};
  }
};

TEST_P(EndlessLoops, AreStoppedOnceATurnChangesNothingThatSteersThem) {
  const std::vector<std::pair<std::string_view, Count>> loops = {
      {"for (;;) __syncthreads();", 64},
      {"while (i < 10) { if (a[i] > 0) a[i]--; }", 10},
      {"for (int s = blockDim.x / 2; s >= 0; s /= 2) { if (i < s) a[i] += a[i + s]; __syncthreads(); }", 64},
      {"for (int s = 0; s < n; s *= 2) a[i] += s;", 64},
      {"for (int j = i; j < n; j += i) a[j] = 1;", 1},
      {"int j = 0; while (j < 9 && i < 5) { if (j == 3) continue; j++; }", 5},
      {"int j = i; do { a[i]++; j = min(j + 1, 20); } while (j < 40);", 64},
      {"while (i < 7) for (int j = 0; j < 3; j++) a[i] += j;", 7},
  };
  for (const auto& [loop, threads] : loops) EXPECT_EQ(stopped_in(loop), std::pair(threads, Count{0})) << loop;
}

TEST_P(EndlessLoops, AreNotSeenInLoopsThatEnd) {
  for (const std::string_view loop : {
           "for (int s = n; s > 0; s /= 2) a[i] += s;",
           "a[i] = 5; while (true) { if (--a[i] == 0) break; }",
           "a[i] = 0; bool done = false; while (!done) { if (++a[i] == 9) done = true; }",
           "int j = 0, k = 0; while (j != 2) { if (++k % 8 == 0) j++; }",
           "int j = 0, k = 0, m = 0; while (j == 0) { j = k; k = m; m = 1; }",
           "for (int r = 0; r < 4; r++) for (int s = 1; s != 4; s *= 2) a[i]++;",
           "int j = 0; while (j != 3) { int k = 0; while (k != 2) { k++; if (k == 2) j++; } }",
           "a[i] = 0; for (;;) { for (int j = 0; j < 2; j++) if (++a[i] == 7) return; }",
           "for (long start = clock64(); clock64() - start < 9000;) {}",
           "float x = 1; while (x != 0) x /= 1024;",
       })
    EXPECT_EQ(stopped_in(loop), std::pair(Count{0}, Count{0})) << loop;
}

TEST_P(EndlessLoops, ThatKeepChangingComeToTheLimit) {
  EXPECT_EQ(stopped_in("for (unsigned j = 0; j != 7; j += 2) a[i]++;"), std::pair(Count{0}, Count{64}));
}

INSTANTIATE_TEST_SUITE_P(On, EndlessLoops, all_engines(), OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
