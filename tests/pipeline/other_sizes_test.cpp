// Code that is right at its own size is tried at others, with the grid from its own formula.

#include <gmock/gmock.h>

#include "app/pipeline/trials/size_rules.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/verdicts.hpp"

namespace gridscope::testing {
namespace {

constexpr std::string_view with_check = "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = 1;";
constexpr std::string_view with_no_check = "int i = blockIdx.x * blockDim.x + threadIdx.x; a[i] = n;";

/// The host code allocates `elements` floats, and then runs `launch`.
CheckedLaunch verdict_on_program(std::string_view body, std::string_view launch, std::string_view elements = "n") {
  return verdict_on(fmt::format(R"(#define THREADS 128
#define ROUND_UP(a, b) (((a) + (b) - 1) / (b))
__global__ void k(float* a, int n) {{ {} }}
int blocks_for(int count, int each) {{ return (count + each - 1) / each; }}
int main() {{
  const int n = 512;
  float* a;
  cudaMalloc((void**)&a, sizeof(float) * ({}));
  {}
}})",
                                body, elements, launch));
}

std::string rule_in(const CheckedLaunch& checked) {
  return has_mistake(checked.findings) ? "a mistake" : finding_of(checked, FindingKind::other_sizes).first_sentence();
}

TEST(OtherSizes, OneRightSizeAndAFarFailureMakeNoRule) {
  EXPECT_EQ(rule_for({{40, true}, {1025, false}}), std::nullopt);
  EXPECT_EQ(rule_for({{40, true}, {41, false}, {1025, false}}), "at most 40");
}

TEST(OtherSizes, FollowTheProgramsOwnFormula) {
  const std::string multiple = "Right only when n is a multiple of 128";
  EXPECT_EQ(rule_in(verdict_on_program(with_check, "k<<<n / THREADS, THREADS>>>(a, n);")), multiple);
  EXPECT_EQ(rule_in(verdict_on_program(with_check, "int b = ceil(n / THREADS); k<<<b, THREADS>>>(a, n);")), multiple);
  EXPECT_EQ(rule_in(verdict_on_program(with_no_check, "k<<<ROUND_UP(n, THREADS), THREADS>>>(a, n);")), multiple);
  EXPECT_EQ(rule_in(verdict_on_program(with_no_check, "dim3 g; g.x = blocks_for(n, 128); k<<<g, 128>>>(a, n);")),
            multiple);
  EXPECT_EQ(rule_in(verdict_on_program(with_check, "k<<<4, THREADS>>>(a, n);")), "Right only when n is at most 512");
  EXPECT_EQ(rule_in(verdict_on_program("int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = i + 0 * a[i];",
                                       "k<<<2, 300>>>(a, n);")),
            "Right only when n is at most 600");
  EXPECT_EQ(rule_in(verdict_on_program(with_check, "k<<<1, n>>>(a, n);")), "Right only when n is at most 1,024");
}

TEST(OtherSizes, SayNothingOfCodeThatIsRightOrRulesThemOut) {
  EXPECT_EQ(rule_in(verdict_on_program(with_check, "dim3 b(THREADS), g(ceil((float)n / b.x)); k<<<g, b>>>(a, n);")),
            "");
  EXPECT_EQ(rule_in(verdict_on_program(with_check, "k<<<n / THREADS + (n % THREADS ? 1 : 0), THREADS>>>(a, n);")), "");
  for (const char* check : {"assert(n % THREADS == 0);", "static_assert(n % 128 == 0);", "if (n % THREADS) return 1;"})
    EXPECT_EQ(rule_in(verdict_on_program(with_check, fmt::format("{} k<<<n / THREADS, THREADS>>>(a, n);", check))), "")
        << check;
  EXPECT_EQ(rule_in(verdict_on_program("assert(n % blockDim.x == 0); a[blockIdx.x * blockDim.x + threadIdx.x] = 1;",
                                       "k<<<ROUND_UP(n, THREADS), THREADS>>>(a, n);")),
            "");
  // The array is padded to whole blocks.
  EXPECT_EQ(rule_in(verdict_on_program(with_no_check, "k<<<ROUND_UP(n, THREADS), THREADS>>>(a, n);",
                                       "ROUND_UP(n, THREADS) * THREADS")),
            "");
}

TEST(OtherSizes, LeadToTheSmallestLaunchThatFails) {
  const CheckedLaunch checked = verdict_on_program(with_check, "k<<<4, THREADS>>>(a, n);");
  const Finding note = finding_of(checked, FindingKind::other_sizes);
  ASSERT_FALSE(note.answers.empty());
  Scene scene = checked.plan.scene;
  note.answers.front().apply(scene);
  EXPECT_EQ(scene.data.size.x, 513);
  const Findings findings = run_of(scene).report.findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings.front().element, 512);
}

TEST(OtherSizes, KeepTheFormulaAsOneWouldWriteIt) {
  for (const char* grid : {"ROUND_UP(n, THREADS)", "blocks_for(n, THREADS)"}) {
    EXPECT_EQ(
        verdict_on_program(with_check, fmt::format("k<<<{}, THREADS>>>(a, n);", grid)).plan.scene.grid.expressions[0],
        "(n + block.x - 1) / block.x");
  }
}

TEST(OtherSizes, ChangeAMacroThatTheKernelUsesToo) {
  EXPECT_EQ(rule_in(verdict_on(R"(#define N 256
__global__ void k(int* a) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < N) a[i] = i; }
int main() { int* a; cudaMalloc(&a, N * sizeof(int)); k<<<N / 64, 64>>>(a); })")),
            "Right only when N is a multiple of 64");
}

TEST(OtherSizes, AreTriedForATiledKernelWithNoHostCode) {
  EXPECT_EQ(rule_in(verdict_on(R"(__global__ void flip(const float* in, float* out, int side) {
  __shared__ float tile[8][8];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 8 + threadIdx.y) * side + blockIdx.x * 8 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 8 + threadIdx.y) * side + blockIdx.y * 8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
})")),
            "Right only when side is a multiple of 8");
}

TEST(OtherSizes, GetARuleOnlyIfItExplainsEveryTrial) {
  const auto rule_of = [](bool (*is_right)(Count)) {
    SizeResults results;
    for (Count n = 1; n <= 300; ++n) results[n] = is_right(n);
    return rule_for(results).value_or("");
  };
  EXPECT_EQ(rule_of([](Count n) { return n % 2 == 0; }), "even");
  EXPECT_EQ(rule_of([](Count n) { return n % 48 == 0; }), "a multiple of 48");
  EXPECT_EQ(rule_of([](Count n) { return (n & (n - 1)) == 0; }), "a power of two");
  EXPECT_EQ(rule_of([](Count n) { return n % 32 == 0 && n < 100; }), "a multiple of 32 and at most 96");
  EXPECT_EQ(rule_of([](Count n) { return n == 77; }), "77");
  EXPECT_EQ(rule_of([](Count n) { return n % 7 != 3; }), "");
}

}  // namespace
}  // namespace gridscope::testing
