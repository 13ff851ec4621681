// Unset values, fences, masks and barriers, each in several styles, with counts worked out by hand.

#include <gmock/gmock.h>

#include "app/compile/program_cache.hpp"
#include "app/pipeline/fixes.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

struct Verdict {
  std::string_view body;
  /// This has each error and warning as its kind, its array and its count.
  std::string_view expected;
};

/// Two blocks of 64 threads run `body`, which starts on line 3. `in` is set, `raw` is not, and `flag` holds zeros.
Scene scene_with_body(std::string_view body, std::string_view headers = "") {
  Scene scene = scene_of_source(
      fmt::format("{}__global__ void k(const int* in, int* raw, int* flag, int* out, int n) {{\n"
                  "  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t; __shared__ int s[64];\n{}\n}}\n",
                  headers, body),
      128, 64, 2);
  scene.fills = {{"raw", "unset"}, {"flag", "zero"}, {"out", "zero"}};
  return scene;
}

std::string verdict_text(const Scene& scene) {
  std::string text;
  for (const Finding& each : run_of(scene).report.findings) {
    if (each.severity != Severity::note && each.kind != FindingKind::uncovered)
      text += fmt::format("{}{} {} {}", text.empty() ? "" : "; ", each.kind, each.array, each.count);
  }
  return text;
}

void expect_verdicts(const std::vector<Verdict>& verdicts, std::string_view headers = "") {
  for (const auto& [body, expected] : verdicts)
    EXPECT_EQ(verdict_text(scene_with_body(body, headers)), expected) << body;
}

std::string fixed_source(const Scene& given) {
  ProgramCache programs;
  Runner runner(EngineChoice::cpu);
  const Plan plan = plan_launch(given, programs);
  Report report = runner.run(plan).report;
  add_fixes(plan, report, runner, programs);
  Scene scene = plan.scene;
  if (const std::optional<Change>& fix = report.findings.at(0).fix) fix->apply(scene);
  return scene.source;
}

TEST(UnsetValues, AreFoundWhereTheyAreUsed) {
  expect_verdicts({
      {"out[i] = raw[i] + 1;", "uninitialized-read raw 128"},
      {"out[i] = raw[i];", "uninitialized-read raw 128"},
      {"if (t < 3 && raw[i] > 0) out[i] = 1;", "uninitialized-read raw 6"},
      {"if (t < 5) out[i] = in[raw[i] & 1];", "uninitialized-read raw 10"},
      {R"(if (i == 7) printf("%d", raw[i]);)", "uninitialized-read raw 1"},
      {"atomicMax(raw, t);", "uninitialized-read raw 128"},
      {"int v;\nif (t < 60) v = 1;\nout[i] = v;", "uninitialized-read v 8"},
      {"int a[4];\nfor (int j = 0; j < 3; ++j) a[j] = j;\nout[i] = a[t % 4];", "uninitialized-read a 32"},
      {"struct { int x, y; } p;\np.x = t; if (n < 0) p.y = 0;\nout[i] = p.x + p.y;", "uninitialized-read p 128"},
      {"if (t < 48) s[t] = t;\n__syncthreads();\nout[i] = s[63 - t];", "uninitialized-read s 32"},
      // Through a tree, the values reach the one result of each block.
      {"if (t < 48) s[t] = t;\nfor (int d = 32; d > 0; d /= 2) { __syncthreads(); if (t < d) s[t] += s[t + d]; }\n"
       "if (t == 0) out[blockIdx.x] = s[0];",
       "uninitialized-read s 2"},
      {"int v = __shfl_xor_sync(~0u, t == 0 ? raw[0] : 1, 1);\nout[i] = v + 1;", "uninitialized-read raw 2"},
  });
}

TEST(UnsetValues, MayBeCopiedOrThrownAway) {
  expect_verdicts({
      {"raw[i] = 0; raw[i] += in[i];", ""},
      {"s[t] = raw[i] * 2; __syncthreads(); out[i] = t;", ""},
      {"int v = raw[i]; out[i] = n > 0 ? t : v;", ""},
      {"out[i] = (raw[i] & 0xff00 | t) & 0xff;", ""},
      {"out[i] = raw[i] * (n - 128);", ""},
      {"out[i] = raw[i] + 1; out[i] = 2;", ""},
      {"struct { unsigned a : 3, b : 5; } bits; bits.a = t; out[i] = bits.a;", ""},
      {"((char*)s)[4 * t] = 1; int word = s[t]; out[i] = (char)word;", ""},
      // A scan's garbage stays to the right of the results.
      {"if (t < 40) s[t] = t;\nfor (int d = 1; d < 64; d *= 2) { __syncthreads(); int v = t >= d ? s[t - d] : 0; "
       "__syncthreads(); s[t] += v; }\n"
       "if (t < 40) out[i] = s[t];",
       ""},
      {"out[i] = sinf(i * 1e6f) + pow(2.0, t % 4) + tgammaf(t % 5 + 1);", ""},
  });
}

TEST(Fences, OrderWhatTheyOrderAndNoMore) {
  const auto locked = [](std::string_view fence) {
    return fmt::format(
        "if (t % 32 == 0) {{ while (atomicCAS(flag, 0, 1) != 0) {{}}\nout[0] += 1;\n{}\natomicExch(flag, 0); }}",
        fence);
  };
  const auto last_block = [](std::string_view fence) {
    return fmt::format(
        "out[i] = in[i];\n__syncthreads();\nif (t == 0) {{ {} s[0] = atomicInc((unsigned*)flag, 9); }}\n"
        "__syncthreads();\nif (s[0] == 1) raw[t] = out[t] + out[t + 64];",
        fence);
  };
  // The first block waits for the second, which starts later.
  const auto message = [](std::string_view before, std::string_view after) {
    return fmt::format(
        "volatile int* ready = flag;\nif (i == 64) {{ {} __threadfence(); *ready = 1; {} }}\n"
        "if (i == 0) {{ while (*ready == 0) {{}} raw[0] = out[0]; }}",
        before, after);
  };
  expect_verdicts({
      {locked("__threadfence();"), ""},
      {locked(""), "race out 1"},
      {locked("__threadfence_block();"), "race out 1"},
      {last_block("__threadfence();"), ""},
      {last_block("__threadfence();") + "if (s[0] == 1 && t == 0) *flag = 0;", ""},
      {last_block(""), "race out 64"},
      {message("out[0] = 1;", ""), ""},
      {message("", "out[0] = 1;"), "race out 1"},
      {"int old = *flag, seen; do { seen = old; old = atomicCAS(flag, seen, seen + 1); } while (old != seen);", ""},
      {"out[i] = *flag; atomicAdd(flag, 1);", "race flag 1"},
      {"atomicAdd_block(flag, 1);", "race flag 1"},
      {"atomicAdd_block(flag + blockIdx.x, 1);", ""},
      {"if (i == 0) while (*(volatile int*)flag == 0) {}", "step-limit  1"},
  });
  EXPECT_THAT(fixed_source(scene_with_body(locked(""))), ::testing::HasSubstr("out[0] += 1;\n__threadfence();"));
}

TEST(Fences, AreAlsoThoseOfAtomicRefAndOfTheGrid) {
  const auto message = [](std::string_view store, std::string_view load) {
    return fmt::format(
        "cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);\n"
        "if (i == 64) {{ out[0] = 1; ready.store(1, cuda::memory_order_{}); }}\n"
        "if (i == 0) {{ while (ready.load(cuda::memory_order_{}) == 0) {{}} raw[0] = out[0]; }}",
        store, load);
  };
  expect_verdicts({{message("release", "acquire"), ""}, {message("release", "relaxed"), "race out 1"}},
                  "#include <cuda/atomic>\n");
  expect_verdicts({{"auto grid = cooperative_groups::this_grid();\nout[i] = i; grid.sync(); int v = out[127 - i]; "
                    "grid.sync(); out[i] = v;",
                    ""},
                   {"auto grid = cooperative_groups::this_grid();\nout[i] = i; grid.sync(); out[i] = out[127 - i] + 1;",
                    "race out 128"}});
}

TEST(Masks, MustNameTheLanesThatCall) {
  expect_verdicts({
      {"out[i] = __ballot_sync(0xffffff, t);", "bad-mask  32"},
      {"if (t % 32 < 4) __syncwarp();\n__syncthreads();", "bad-mask  16"},
      // Lanes 8 to 11 of each warp read from lanes that have left.
      {"if (t % 32 < 12) out[i] = __shfl_down_sync(~0u, t, 4);", "bad-mask  16"},
      {"if (t % 32 < 12) { int v = __shfl_down_sync(0xfff, t, 4); if (t % 32 < 8) out[i] = v; }", ""},
      {"unsigned m = __ballot_sync(~0u, t % 3 == 0); if (t % 3 == 0) out[i] = __shfl_sync(m, t, __ffs(m) - 1);", ""},
      {"if (t % 2) out[i] = __shfl_sync(~0u, t, 0); else out[i] = __shfl_sync(~0u, t, 1);", ""},
  });
  EXPECT_THAT(fixed_source(scene_with_body("out[i] = __shfl_sync(0xffff, t, 0);")),
              ::testing::HasSubstr("(0xffffffff, t, 0)"));
}

TEST(Barriers, MayBeSkippedOnlyOnTheWayOut) {
  expect_verdicts({
      {"if (t < 40) __syncthreads();\nout[i] = 1;", "barrier-divergence  2"},
      {"for (int d = 32; d > 0; d /= 2) if (t < d) __syncthreads();", "barrier-divergence  2"},
      {"out[i] = 1;\nif (t < 40) __syncthreads();", ""},
      {"for (int d = 32; d > 0; d /= 2) { if (t >= d) return; __syncthreads(); }", ""},
      {"if (blockIdx.x == 0) __syncthreads();\nout[i] = 1;", ""},
  });
}

TEST(LocalArrays, EachHaveTheirOwnEnd) {
  expect_verdicts({
      {"int a[4] = {}, b[4] = {};\na[t % 5] = 1;\nout[i] = a[0] + b[t % 4];", "illegal-access a 24"},
      {"int a[4] = {1, 2, 3, 4}, b[4] = {}, sum = 0;\nfor (int v : a) sum += v;\nfor (int* p = b; p != b + 4; ++p) sum "
       "+= *p;\nout[i] = sum;",
       ""},
  });
  EXPECT_THAT(fixed_source(scene_with_body("int sum;\nfor (int j = 0; j < n; ++j) sum += in[j];\nout[i] = sum;")),
              ::testing::HasSubstr("int sum = 0;"));
}

TEST(Heap, PiecesHaveAnEndAndStartUnset) {
  expect_verdicts({
      {"int* p = new int[t + 1]; for (int j = 0; j <= t; ++j) p[j] = j; out[i] = p[t]; delete[] p; free(nullptr);", ""},
      {"char* p = (char*)malloc(5); p[t % 6] = 1; free(p);", "illegal-access the heap 20"},
      {"int* p = (int*)malloc(8); p[0] = 1; out[i] = p[t % 2] + 1;", "uninitialized-read the heap 64"},
      {"void* p = malloc(1); free(p); if (t == 0) free(p); if (t == 1) free(out);", "bad-free  4"},
      {"out[i] = malloc(size_t(1) << 40) == nullptr; assert(out[i]);", ""},
  });
}

TEST(Assertions, ThreadsThatFailAreNotFiltered) {
  const LaunchRun run = run_of(scene_with_body("if (i >= 120) return;\nassert(t < 60);\nout[i] = 1;"));
  EXPECT_EQ(run.report.counts.threads(is_filtered).count, 8);
  EXPECT_EQ(run.report.findings.at(0).count, 4);
}

}  // namespace
}  // namespace gridscope::testing
