// Whether a warp moves an element in one request depends on that element's type, and on nothing else in the file.

#include <gmock/gmock.h>

#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

/// One warp runs the kernel, so this is the number of its loads and stores.
Count requests_of(const std::string& source, const std::string& kernel = "") {
  Scene scene = scene_of_source(source, 32, 32, 1);
  scene.kernel = kernel;
  Count requests = 0;
  const LaunchRun run = Runner(EngineChoice::cpu).run(plan_of(scene), {.count_accesses = true});
  for (const AccessRow& row : run.report.accesses.value()) requests += row.requests();
  return requests;
}

TEST(VectorTypes, AreToldFromStructsInOneKernel) {
  const std::string types =
      "struct Pair { float a, b; };\nstruct alignas(8) Aligned { float a, b; };\nusing Two = float2;\n";
  const auto copying = [&](std::string_view type) {
    return requests_of(types + fmt::format("__global__ void k({0}* to, const {0}* from, float2* other) {{\n"
                                           " to[threadIdx.x] = from[threadIdx.x]; float2 unused = make_float2(0, 0);\n"
                                           " other[threadIdx.x] = make_float2(1, 2);\n}}",
                                           type));
  };
  EXPECT_EQ(copying("Pair"), 2 + 2 + 1);
  EXPECT_EQ(copying("Aligned"), 1 + 1 + 1);
  EXPECT_EQ(copying("Two"), 1 + 1 + 1);
}

TEST(VectorTypes, AreKnownThroughCastsAndTemplates) {
  EXPECT_EQ(requests_of("__global__ void k(float* p) {\n if (threadIdx.x < 8)\n ((float4*)p)[threadIdx.x] = "
                        "make_float4(1, 2, 3, 4);\n}"),
            1);
  const std::string copy =
      "struct Pair { float a, b; };\n"
      "template <class T> __global__ void k(T* to, T* from) {\n to[threadIdx.x] = from[threadIdx.x];\n}";
  EXPECT_EQ(requests_of(copy, "k<float2>"), 2);
  EXPECT_EQ(requests_of(copy, "k<Pair>"), 4);
}

}  // namespace
}  // namespace gridscope::testing
