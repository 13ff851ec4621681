#include "app/program/program.hpp"

#include <gmock/gmock.h>

#include "app/compile/compile_program.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

TEST(Program, TellsTheAuthorsArraysFromTheCompilersTables) {
  const Program program = compile_program(R"(__device__ float __constants[4];
__global__ void k(float* a, int n) {
  const int steps[6] = {1, 2, 3, 4, 5, 9};
  printf("%s", __func__);
  a[0] = __constants[n] + steps[n] + sinf(a[1]);
})");
  std::vector<std::string> global;
  for (const Symbol& symbol : program.code.symbols) {
    if (symbol.space == record::Space::global) global.push_back(symbol.name);
  }
  EXPECT_THAT(global, ElementsAre("__constants"));
}

TEST(Program, NamesParametersAndVariablesAsTheAuthorDid) {
  const Program program = compile_program(R"(struct Matrix { short rows; double* data; };
__global__ void pick(char flag, Matrix m) {
  size_t myidx = blockIdx.x *   // across two lines
      blockDim.x + threadIdx.x, twice = 2 * myidx;
  float share = 0.5f * myidx;
  m.data[twice] = share + flag + m.rows;
})");
  EXPECT_EQ(program.name, "pick");
  ASSERT_EQ(program.parameters.size(), 3U);
  EXPECT_EQ(program.parameters[1].name, "m.rows");
  EXPECT_EQ(program.parameters[2].offset, 16);
  EXPECT_EQ(program.parameters[2].element.value_or(ElementType()).bytes, 8);
  ASSERT_EQ(program.variables.size(), 2U);
  EXPECT_EQ(program.variables[0].initialiser, "blockIdx.x * blockDim.x + threadIdx.x");
  EXPECT_EQ(program.variables[1].initialiser, "2 * myidx");
  EXPECT_EQ(program.variables[1].computed_from, parts_along(0));
}

TEST(Program, AConditionIsTheWholeTestWithItsOwnTruth) {
  const LaunchRun outcome = run_of(scene_of_source(R"(__global__ void tests(int* out, int n) {
  int i = threadIdx.x;
  if (!(i < 2 ||
        i > 6)) out[i] = 1;
  int k = 0;
  do { k++; } while (k < i);
  out[i] = i > 2 ? out[0] : 0;
  if (i >= 5 && n > 0) return;
  out[i] = k;
})",
                                                   10, 10, 1));
  EXPECT_THAT(outcome.trace.program->conditions,
              ElementsAre(FieldsAre(4, "!(i < 2 || i > 6)", false, true), FieldsAre(6, "k < i", false, false),
                          FieldsAre(7, "", false, false), FieldsAre(8, "i >= 5 && n > 0", true, false)));
  const auto& tallies = outcome.trace.summary->tallies;
  EXPECT_THAT(tallies[0].evaluations, ElementsAre(5, 5));
  // Thread i goes round again i - 1 times: 1 + 2 + ... + 8.
  EXPECT_THAT(tallies[1].evaluations, ElementsAre(10, 36));
  EXPECT_THAT(tallies[2].evaluations, ElementsAre(3, 7));
  EXPECT_EQ(condition_name(outcome.trace.program->conditions[2]), "the condition on line 7");
}

TEST(Program, WhatCannotRunIsNamedWithItsLine) {
  const auto complaint = [](const std::string& source) { return complaint_of([&] { compile_program(source); }); };
  EXPECT_THAT(complaint("__global__ void k() { oops; }"), HasSubstr("\"oops\" is undefined"));
  EXPECT_THAT(complaint("__device__ int f();"), HasSubstr("no __global__ function"));
  EXPECT_THAT(complaint("__global__ void a() {}\n__global__ void b() {}"), HasSubstr("Choose a or b"));
  EXPECT_THAT(complaint("__global__ void k() {\n  asm(\"pmevent 1;\");\n}"),
              HasSubstr("Line 2 needs the PTX instruction pmevent"));
  EXPECT_THAT(complaint("__global__ void k(int* a, cudaTextureObject_t t) { *a = tex1Dfetch<int>(t, 0); }"),
              HasSubstr("Line 1 needs a texture"));
}

TEST(Program, ASourceThatCrashesTheCompilerIsOnlyAnError) {
  const std::string source = "__global__ void k(int* p) { *p = " + std::string(200'000, '(') + "1; }";
  EXPECT_NE(complaint_of([&] { compile_program(source); }), "");
}

}  // namespace
}  // namespace gridscope::testing
