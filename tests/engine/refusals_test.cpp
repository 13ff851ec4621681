// These tests cover what neither engine runs, and the sentence that says so.

#include <gmock/gmock.h>

#include "app/compile/compile_program.hpp"
#include "app/program/program.hpp"
#include "tests/support/errors.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;

/// `body` is on line 2.
std::string refusal_of(std::string_view body, std::string_view ahead = "") {
  return complaint_of([&] { compile_program(fmt::format("{} __global__ void k(int* a) {{\n{}\n}}", ahead, body)); });
}

TEST(Refusals, NameTheFeatureAndItsLine) {
  EXPECT_THAT(refusal_of("*a = tex1Dfetch<int>(*a, 1);"), HasSubstr("Line 2 needs a texture"));
}

TEST(Refusals, SpareAKernelThatNeverReachesTheFeature) {
  EXPECT_EQ(refusal_of("*a = 1;", "__device__ int f(int t) { return tex1Dfetch<int>(t, 1); }"), "");
}

TEST(Refusals, QuoteInlinePtxThatCannotBeReadIfItIsReached) {
  const std::string_view unreadable = R"(asm volatile(".reg .v2 .b32 pair;");)";
  EXPECT_THAT(refusal_of(unreadable), HasSubstr("Line 2 needs the PTX instruction '.reg .v2 .b32 pair'"));
  EXPECT_EQ(refusal_of("*a = 1;", fmt::format("__device__ void other() {{ {} }}", unreadable)), "");
  EXPECT_THAT(refusal_of(R"(asm("add.u32 %0, %0+4, 1;" : "+r"(*a));)"), HasSubstr("Line 2 needs a sum as an operand"));
  EXPECT_THAT(refusal_of(R"(asm volatile("bar.sync 1, 32;");)"),
              HasSubstr("Line 2 needs a barrier for part of a block"));
}

TEST(Refusals, BoundConstantMemory) {
  EXPECT_EQ(refusal_of("*a = c[*a];", "__constant__ int c[16384];"), "");
  EXPECT_THAT(refusal_of("*a = c[*a];", "__constant__ int c[16385];"), HasSubstr("65,540 bytes of constant memory"));
}

TEST(Refusals, BoundLocalMemoryButLetCallsShareIt) {
  EXPECT_THAT(refusal_of("int big[1 << 30]; *a = big[*a];"),
              HasSubstr("4,294,967,296 bytes of local memory, and CUDA allows 524,288"));
  EXPECT_EQ(refusal_of("*a = f(*a) + f(1);", "__device__ int f(int i) { int big[100000]; return big[i]; }"), "");
}

TEST(Refusals, BoundTheCodeThatInliningMakes) {
  EXPECT_THAT(
      refusal_of(
          "*a = f<30>(*a);",
          "template <int N> __device__ int f(int x) { if constexpr (N) return f<N - 1>(f<N - 1>(x)); return x; }"),
      HasSubstr("over 100,000 registers"));
}

}  // namespace
}  // namespace gridscope::testing
