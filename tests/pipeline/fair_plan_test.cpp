// A kernel with no `main` gets a launch that it is plainly written for.

#include <gmock/gmock.h>

#include "app/compile/program_cache.hpp"
#include "app/pipeline/trials/fair_plan.hpp"
#include "app/scene/edit/source_edits.hpp"
#include "app/scene/files/scene_file.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/verdicts.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::string product_with(std::string_view row_of_a) {
  return fmt::format(R"(__global__ void product(const float* A, const float* B, float* C, int M, int K, int N) {{
  int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= M || col >= N) return;
  float sum = 0;
  for (int k = 0; k < K; k++) sum += A[row * {} + k] * B[k * N + col];
  C[row * N + col] = sum;
}})",
                     row_of_a);
}

TEST(FairLaunch, GivesAProductThreeSizesAndArraysToMatch) {
  const CheckedLaunch checked = verdict_on(product_with("K"));
  const Count m = scalar_of(checked, "M");
  const Count k = scalar_of(checked, "K");
  const Count n = scalar_of(checked, "N");
  EXPECT_EQ((std::set{m, k, n}.size()), 3);
  EXPECT_EQ(elements_of(checked, "A"), m * k);
  EXPECT_EQ(elements_of(checked, "B"), k * n);
  EXPECT_EQ(elements_of(checked, "C"), m * n);
  EXPECT_THAT(checked.findings, IsEmpty());
}

TEST(FairLaunch, ShowsAWrongStrideWithoutCallingItAnError) {
  for (const char* wrong : {"M", "N"}) {
    const CheckedLaunch checked = verdict_on(product_with(wrong));
    EXPECT_THAT(mistakes_in(checked), IsEmpty()) << wrong;
    EXPECT_EQ(finding_of(checked, FindingKind::assumed_launch).array, "A") << wrong;
  }
}

TEST(FairLaunch, SizesArraysByTheirUseAndKeepsThatForOtherData) {
  const CheckedLaunch checked = verdict_on(R"(
__global__ void brightest(const unsigned char* rgb, int* best, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  atomicMax(&best[blockIdx.x], rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]);
  atomicAdd(count, 1);
})");
  EXPECT_THAT(checked.findings, IsEmpty());
  Scene scene = checked.plan.scene;
  scene.data = {{1500}};
  scene.block = {{100}};
  const CheckedLaunch moved{plan_of(scene)};
  EXPECT_EQ(elements_of(moved, "rgb"), 4500);
  EXPECT_EQ(elements_of(moved, "best"), 15);
  EXPECT_EQ(elements_of(moved, "count"), 1);
}

TEST(FairLaunch, GivesASparseMatrixRisingOffsetsAndColumnsThatExist) {
  const CheckedLaunch checked = verdict_on(R"(
__global__ void times(const int* first, const int* column, const float* value, const float* x, float* y, int rows) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int k = first[r]; k < first[r + 1]; k++) sum += value[k] * x[column[k]];
  y[r] = sum;
})");
  EXPECT_THAT(mistakes_in(checked), IsEmpty());
  EXPECT_FALSE(has(checked.findings, FindingKind::assumed_size));
  const Trace trace = run_of(checked.plan.scene).trace;
  const std::vector<double> first = values_of(trace, "first");
  ASSERT_EQ(std::ssize(first), scalar_of(checked, "rows") + 1);
  EXPECT_EQ(first.front(), 0);
  EXPECT_EQ(std::ranges::adjacent_find(first, std::greater_equal()), first.end());
  EXPECT_LE(first.back(), elements_of(checked, "value"));
  EXPECT_LT(std::ranges::max(values_of(trace, "column")), elements_of(checked, "x"));
}

TEST(FairLaunch, FindsTheLaunchOfKernelsThatNeedAParticularOne) {
  const auto kernels = std::to_array<const char*>({
      // One block sums two elements for each thread.
      R"(__global__ void k(float* v, float* total) {
           unsigned at = 2 * threadIdx.x;
           for (unsigned gap = 1; gap <= blockDim.x; gap *= 2) { if (threadIdx.x % gap == 0) v[at] += v[at + gap]; __syncthreads(); }
           if (threadIdx.x == 0) *total = v[0]; })",
      // The shared array has two cells for each thread.
      R"(__global__ void k(const float* in, float* out) {
           __shared__ float s[256];
           int t = threadIdx.x, start = 2 * blockIdx.x * blockDim.x;
           s[t] = in[start + t];
           s[blockDim.x + t] = in[start + blockDim.x + t];
           for (int gap = blockDim.x; gap > 0; gap /= 2) { __syncthreads(); if (t < gap) s[t] += s[t + gap]; }
           if (t == 0) out[blockIdx.x] = s[0]; })",
      // The argument must not move the index past the data.
      "__global__ void k(float* a, int offset) { int i = offset + blockIdx.x * blockDim.x + threadIdx.x; a[i] *= 2; }",
      // One index runs over a matrix.
      R"(__global__ void k(const float* in, float* out, int N) {
           int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / N, col = i % N;
           if (row >= 1 && row < N - 1 && col >= 1 && col < N - 1) out[i] = in[i - N] + in[i + N]; })",
      R"(__global__ void k(const float* in, float* out, int width, int height) {
           int i = blockIdx.x * blockDim.x + threadIdx.x, y = i / width, x = i % width;
           if (y < height) out[x * height + y] = in[i]; })",
      // The values must fit the table.
      R"(__global__ void k(const int* digit, float* out, int n) {
           const float table[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
           int i = blockIdx.x * blockDim.x + threadIdx.x;
           if (i < n) out[i] = table[digit[i]]; })",
      // The host passes a pointer into a padded array.
      "__global__ void k(const int* in, int* out) { int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = in[i - 2] "
      "+ in[i]; }",
  });
  for (const char* kernel : kernels) EXPECT_THAT(mistakes_in(verdict_on(kernel)), IsEmpty()) << kernel;
}

TEST(FairLaunch, KeepsAnErrorThatNoFairChoiceAvoids) {
  const auto kernels = std::to_array<std::pair<const char*, const char*>>({
      {"__global__ void k(float* a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i] = 1; }",
       "illegal-access"},
      {"__global__ void k(float* a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) a[i] = 1; }",
       "illegal-access"},
      {"__global__ void k(float* a, float* b, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) b[i] "
       "= a[i - 1]; }",
       "illegal-access"},
      // Contents that are all small would only switch the counting off.
      {"__global__ void k(int* a, int* c, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n && a[i] > "
       "50) *c += 1; }",
       "race"},
      {"__global__ void k(int* a, int* histogram, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) "
       "histogram[a[i]]++; }",
       "race"},
      {R"(__global__ void k(const float* in, float* out) {
            __shared__ float s[64];
            s[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
            out[blockIdx.x * blockDim.x + threadIdx.x] = s[blockDim.x - 1 - threadIdx.x]; })",
       "race"},
  });
  for (const auto& [kernel, kind] : kernels) EXPECT_THAT(mistakes_in(verdict_on(kernel)), ElementsAre(kind)) << kernel;
}

TEST(FairLaunch, TakesWhatTheHostCodeSaysOfALaunchThatIsNotRun) {
  const CheckedLaunch checked = verdict_on(R"(
__global__ void twice(float* a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] *= 2; }
int main() {
  int n = 700, threads = 64;
  float* a;
  cudaMalloc(&a, n * sizeof(float));
  twice<<<n / threads, threads>>>(a, n);
})");
  EXPECT_EQ(checked.plan.launch->blocks(), 10);
  EXPECT_EQ(finding_of(checked, FindingKind::uncovered).count, 700 - 640);
  EXPECT_THAT(mistakes_in(checked), ElementsAre("uncovered"));
  EXPECT_TRUE(checked.plan.is_assumed());
}

TEST(FairLaunch, KeepsEveryAxisOfTheHostsGrid) {
  const CheckedLaunch checked = verdict_on(R"(
__global__ void fill(float* a, int n) { int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x; if (i < n) a[i] = 1; }
int main() { float* a; cudaMalloc(&a, 600 * sizeof(float)); fill<<<dim3(5, 4), 32>>>(a, 600); })");
  EXPECT_EQ(checked.plan.launch->grid.size, (Dim3{5, 4}));
  EXPECT_THAT(mistakes_in(checked), IsEmpty());
}

TEST(FairLaunch, WorksOutTheHostsBlockFromTheKernelsArguments) {
  const CheckedLaunch checked = verdict_on(R"(
__global__ void blur(const float* in, float* out, int n, int mask) {
  extern __shared__ float tile[];
  int t = threadIdx.x, i = blockIdx.x * 32 + t, from = i - mask / 2;
  tile[t] = from >= 0 && from < n ? in[from] : 0;
  __syncthreads();
  float sum = 0;
  if (t >= 32 || i >= n) return;
  for (int k = 0; k < mask; k++) sum += tile[t + k];
  out[i] = sum;
}
void run(float* in, float* out, int n, int mask) { blur<<<(n + 31) / 32, 32 + mask - 1, 4 * (31 + mask)>>>(in, out, n, mask); })");
  EXPECT_EQ(checked.plan.launch->block_size(), 31 + scalar_of(checked, "mask"));
  EXPECT_THAT(checked.findings, IsEmpty());
}

TEST(FairLaunch, DoesNotBlameAProgramForAKernelThatItLeavesOut) {
  Runner runner(EngineChoice::cpu);
  const FileCheck check = check_file(open_scene_of(R"(__global__ void draft(int* a) { *a += threadIdx.x; }
__global__ void used(int* a) { *a += threadIdx.x; }
int main() { int* a; used<<<1, 32>>>(a); })"),
                                     std::nullopt, runner);
  EXPECT_THAT(mistakes_in(check.alone.at(0)), IsEmpty());
  EXPECT_THAT(mistakes_in(check.alone.at(1)), ElementsAre("race"));
}

TEST(FairLaunch, TakesOlderWarpFunctionsAndTheLibrariesElements) {
  const CheckedLaunch checked = verdict_on(R"(__global__ void k(cufftComplex* z, unsigned* votes) {
  z[threadIdx.x] = make_cuComplex(__shfl_xor((float)threadIdx.x, 1), 0);
  votes[threadIdx.x] = __ballot(threadIdx.x % 32 < 3) + __any(threadIdx.x == 0) + __all(threadIdx.x == 0);
})");
  EXPECT_THAT(mistakes_in(checked), IsEmpty());
  EXPECT_EQ(values_of(checked.run.value_or(LaunchRun()).trace, "votes").at(5), 0b111 + 1);
}

TEST(FairLaunch, IsKeptInASceneAndGuessedAgainAfterAnEdit) {
  Document document;
  document.scene = verdict_on(product_with("N")).plan.scene;
  ASSERT_FALSE(document.scene.guesses.remarks.empty());
  EXPECT_EQ(read_scene(scene_text(document), "scene.toml").scene, document.scene);

  set_source(document.scene, product_with("K"));
  ProgramCache programs;
  EXPECT_EQ(plan_fairly(document.scene, programs).scene, verdict_on(product_with("K")).plan.scene);
}

TEST(FairLaunch, LeavesWhatTheUserChose) {
  Scene scene = open_scene_of("__global__ void k(float* a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }");
  scene.data = {{100'000}};
  scene.open_data = false;
  scene.block = {{96}};
  scene.open_block = false;
  ProgramCache programs;
  const LaunchRun run = run_of(plan_fairly(scene, programs).scene);
  EXPECT_EQ(run.report.counts.threads(is_illegal).count, 1042 * 96 - 100'000);
  EXPECT_TRUE(has(run.report.findings, FindingKind::illegal_access));
}

TEST(Advice, PutsNoBarrierWhereOnlySomeThreadsCome) {
  const CheckedLaunch checked = verdict_on(R"(__global__ void sum(const float* in, float* out) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * 64 + t];
  __syncthreads();
  if (t < 32) {
    s[t] += s[t + 32];
    if (t < 16) s[t] += s[t + 16];
    if (t == 0) out[blockIdx.x] = s[0];
  }
})");
  const Finding race = finding_of(checked, FindingKind::race);
  EXPECT_THAT(race.cause, HasSubstr("__syncwarp"));
  EXPECT_THAT(race.fix.value_or(Change()).title, Not(HasSubstr("__syncthreads")));
}

TEST(Advice, PutsNoBarrierInAFunctionThatOneWarpCalls) {
  const Finding race = finding_of(verdict_on(R"(
__device__ void finish(volatile int* s, int t) { for (int gap = 32; gap > 0; gap /= 2) s[t] += s[t + gap]; }
__global__ void sum(const int* in, int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) finish(s, threadIdx.x);
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
})"),
                                  FindingKind::race);
  EXPECT_THAT(race.cause, HasSubstr("__syncwarp"));
  EXPECT_FALSE(race.fix);
}

TEST(Advice, CallsACounterThatAllBlocksShareAnUpdate) {
  Scene scene =
      scene_of_source("__global__ void k(int* count) { if (threadIdx.x == 0) *count = *count + 1; }", 1, 32, 4);
  EXPECT_THAT(run_of(scene).report.findings.at(0).cause, HasSubstr("atomicAdd"));
}

TEST(Advice, NamesAKernelThatIsStillEmpty) {
  const CheckedLaunch checked = verdict_on("__global__ void add(float* a, int n) { int i = threadIdx.x; }");
  EXPECT_THAT(mistakes_in(checked), ElementsAre("uncovered"));
  EXPECT_THAT(mistakes_in(verdict_on("__global__ void warm_up() {}")), IsEmpty());
}

TEST(Advice, MakesASharedCounterAtomic) {
  const CheckedLaunch checked = verdict_on(R"(__global__ void count(const float* in, int* out, int n) {
  __shared__ int found;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  if (i < n && in[i] > 2) found++;
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = found;
})");
  Scene scene = checked.plan.scene;
  const Change fix = finding_of(checked, FindingKind::race).fix.value_or(Change{"", [](Scene&) {}});
  fix.apply(scene);
  EXPECT_THAT(scene.source, HasSubstr("atomicAdd(&found, 1);"));
}

TEST(Advice, TakesOneResultForAllThatWasMeant) {
  Scene scene = scene_of_source(
      "__global__ void k(const float* in, float* out) { if (threadIdx.x == 0) out[0] = in[0] + in[1]; }", 64, 64, 1);
  scene.array_sizes["out"] = "64";
  EXPECT_FALSE(has(run_of(scene).report.findings, FindingKind::uncovered));
  scene = scene_of_source("__global__ void k(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x]; }", 64,
                          1, 1);
  scene.array_sizes["out"] = "64";
  EXPECT_TRUE(has(run_of(scene).report.findings, FindingKind::uncovered));
}

}  // namespace
}  // namespace gridscope::testing
