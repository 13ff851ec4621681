#include "app/launch/plan.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "app/launch/assumptions.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;

Dim3 grid_of(const std::vector<std::string>& options) { return plan_of(scene_of(options)).launch->grid.size; }

std::string refusal_for(const std::vector<std::string>& options) {
  return plan_of(scene_of(options)).refusal.value_or(Refusal()).sentence();
}

TEST(Grid, AnExpressionMeansWhatItDoesInHostCpp) {
  for (const char* expression :
       {"ceil(n/256.0)", "(n-1)/256+1", "(n+255)/256", "n/256 + (n%256 != 0)", "std::ceil((float)n/blockDim.x)",
        "max(1, n/250)", "4.9", "1<<2", "round(sqrt(n/60))"}) {
    EXPECT_EQ(grid_of({"--grid", expression}).x, 4) << expression;
  }
  EXPECT_EQ(grid_of({"--grid", "ceil(n/256)"}).x, 3);
  EXPECT_EQ(grid_of({"--n", "15,25", "--block", "10,10", "--grid", "width/10, height/block.y"}), (Dim3{1, 2}));
}

TEST(Grid, ABadExpressionNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {{"ceil(n/", "brackets"},
                                                                  {"n/", "expected an expression"},
                                                                  {"n/(n-1000)", "divides by zero"},
                                                                  {"n/(n-1000.0)", "no finite value"},
                                                                  {"n/0+4", "division by zero"},
                                                                  {"4%0", "is zero"},
                                                                  {"1; return", "not an expression"},
                                                                  {"1) + (2", "brackets"},
                                                                  {"n // 2", "brackets"}};
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(complaint_of([&] { grid_of({"--grid", text}); }), HasSubstr(cause)) << text;
}

TEST(Grid, IsRoundedUpByDefault) {
  EXPECT_EQ(grid_of({"--n", "150,100", "--block", "256"}), (Dim3{1, 100}));
  EXPECT_EQ(grid_of({"--n", "1000", "--block", "8,4,2"}), (Dim3{16}));
  Scene scene = scene_of({"--n", "1000", "--block", "8,4,2"});
  scene.grid.rank = 3;
  EXPECT_EQ(plan_of(scene).launch->grid.size, (Dim3{3, 3, 2}));
}

TEST(Refusal, NamesTheLimitAndTheNearestLegalChoice) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"--block", "1025"},
       "A block can have at most 1,024 threads, and this one has 1,025. The nearest legal block is 1,024."},
      {{"--block", "32,33"}, "this one has 32 × 33 = 1,056. The nearest legal block is 32 × 32."},
      {{"--block", "64,64"}, "The nearest legal block is 32 × 32."},
      {{"--block", "1,1,65"}, "blockDim.z is 65, and can be at most 64. The nearest legal block is 1 × 1 × 64."},
      {{"--block", "0", "--grid", "n/block.x"},
       "blockDim.x is 0, and must be at least 1. The nearest legal block is 1."},
      {{"--n", "0"}, "gridDim.x is 0, and must be at least 1."},
      {{"--grid", "2,0"}, "gridDim.y is 0, and must be at least 1. The nearest legal grid is 2 × 1."},
      {{"--grid", "1,65536"}, "gridDim.y is 65,536, and can be at most 65,535."},
      {{"--grid", "1,1,65536"}, "The nearest legal grid is 1 × 1 × 65,535."},
      {{"--grid", "1<<31"}, "can be at most 2,147,483,647."},
      {{"--grid", "4-n"}, "gridDim.x is -996"},
      {{"--shared", "49153"}, "at most 49,152 bytes"}};
  for (const auto& [options, sentence] : cases) EXPECT_THAT(refusal_for(options), HasSubstr(sentence));
  EXPECT_EQ(refusal_for({"--block", "4,4,64", "--grid", "1,65535"}), "");
}

TEST(Refusal, HoldsABlockToItsKernelsBoundsAndAGuessKeepsToThem) {
  Scene scene =
      scene_of_source("__global__ void __launch_bounds__(128) k(int* a) { a[threadIdx.x] = 1; }", 129, 129, 1);
  EXPECT_THAT(plan_of(scene).refusal.value().sentence(), HasSubstr("__launch_bounds__ allow 128"));
  scene.open_block = true;
  EXPECT_EQ(plan_of(scene).launch->block_size(), 128);
}

TEST(Refusal, OfAnEmptyBlockComesAheadOfGuessingTheData) {
  Scene scene = scene_of_source("__global__ void k(int* a) { a[blockIdx.x] = 1; }", 1, 0, 1);
  scene.open_data = true;
  EXPECT_THAT(plan_of(scene).refusal.value().sentence(), HasSubstr("blockDim.x is 0"));
}

TEST(Arguments, AreWhatTheSourceAndTheUserSay) {
  Scene scene = scene_of_source(R"(__constant__ int zero = 0, unset;
    struct Filter { float w[25]; };
    __global__ void k(float* out, const float* in, Filter f, float best) {
      out[0] = zero, out[1] = unset, out[2] = f.w[24], out[3] = best, out[4] = in[0];
    })",
                                5, 1, 1);
  scene.scalars = {{"f.w[24]", "7"}, {"best", "-inf"}};
  scene.fills = {{"in", "random:0.1:0.1"}};
  EXPECT_THAT(values_of(run_of(scene).trace, "out"), ::testing::ElementsAre(0, 1, 7, -INFINITY, 0.1F));
}

TEST(Arguments, ALoneConstantIsDescribedByItsValue) {
  const Plan plan =
      plan_of(scene_of_source("__constant__ int scale; __global__ void k(int* a) { *a = scale; }", 5, 1, 1));
  EXPECT_THAT(assumptions_of(plan), ::testing::Contains(AllOf(::testing::Field(&Assumption::name, "scale"),
                                                              ::testing::Field(&Assumption::value, "1"))));
}

TEST(Arguments, OnlyAnArrayThatIsIndexedByColumnsIsTurned) {
  Scene scene = scene_of({"--n", "50,20", "--block", "8,8"});
  scene.guard.clear();
  scene.source = R"(__global__ void k(float* in, float* out, float* mistaken, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) mistaken[y * height + x] = out[x * height + y] = in[y * width + x];
  })";
  const Plan plan = plan_of(scene);
  EXPECT_EQ(plan.launch->arrays[0].shape.size, (Dim3{50, 20}));
  EXPECT_EQ(plan.launch->arrays[1].shape.size, (Dim3{20, 50}));
  EXPECT_EQ(plan.launch->arrays[2].shape.size, (Dim3{50, 20}));
}

TEST(Arguments, AVariableThatStartsWithUnderscoresIsTheUsers) {
  const Plan plan =
      plan_of(scene_of_source("__device__ int __c; __global__ void k() { __c = threadIdx.x; }", 1, 64, 1));
  EXPECT_THAT(plan.launch->arrays, ::testing::Contains(AllOf(::testing::Field(&Array::name, "__c"),
                                                             ::testing::Field(&Array::space, record::Space::global))));
}

TEST(Index, IsGuessedFromHowVariablesAreComputedOrNamed) {
  const auto index_of = [](const Scene& scene) {
    const Plan plan = plan_of(scene);
    std::string names;
    for (const IndexAxis& axis : plan.launch->index)
      names += fmt::format("{}<{} ", plan.program->variables[axis.variable].name, axis.extent);
    return names;
  };
  EXPECT_EQ(index_of(scene_of({"image"})), "col<7 row<6 ");
  EXPECT_EQ(index_of(scene_of({"image", "--index", "i"})), "i<42 ");
  EXPECT_EQ(index_of(scene_of({"flat"})), "i<14 ");
  EXPECT_EQ(index_of(scene_of_source("__global__ void k(int* p) { int lane = threadIdx.x; p[lane] = 1; }", 5, 5, 1)),
            "lane<5 ");
  EXPECT_EQ(index_of(scene_of_source("__global__ void k(int* p) { int j = p[threadIdx.x]; p[j] = 1; }", 5, 5, 1)), "");
  EXPECT_THAT(complaint_of([&] { index_of(scene_of({"--index", "j"})); }), HasSubstr("called 'j'. It has i."));
}

TEST(Arrays, AreFilledAsAskedAndIntegersAreAPermutation) {
  std::vector<double> values = values_of(run_of(scene_of_source("__global__ void k(int* p) {}", 360, 1, 1)).trace, "p");
  std::vector<double> expected(360);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_NE(values, expected);
  std::ranges::sort(values);
  EXPECT_EQ(values, expected);

  const Trace trace = run_of(scene_of({"--fill", "A=random:-2:0.5", "--array", "B=3*n"})).trace;
  EXPECT_THAT(values_of(trace, "A"), Each(AllOf(Ge(-2), Le(0.5))));
  EXPECT_LT(std::ranges::min(values_of(trace, "A")), -1.9);
  EXPECT_EQ(values_of(trace, "B").size(), 3000U);
  EXPECT_THAT(complaint_of([] { plan_of(scene_of({"--fill", "A=random:5:1"})); }), HasSubstr("from LO to HI"));
  EXPECT_THAT(complaint_of([] { plan_of(scene_of({"--set", "n=3e9"})); }), HasSubstr("does not fit in n"));
}

}  // namespace
}  // namespace gridscope::testing
