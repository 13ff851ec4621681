#include <gtest/gtest.h>

#include "app/compile/compile_program.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

void expect_assembles(const std::string& source) {
  EXPECT_EQ(complaints_of_ptxas(compile_program(source)), "") << source;
}

TEST(Rewrite, PtxasAcceptsTheFirstKernelsWithAndWithoutItsCheck) {
  for (const std::string_view name : {"vector", "image", "volume", "flat"}) {
    Scene scene = load_lesson(name);
    expect_assembles(scene.source);
    scene.guarded = false;
    expect_assembles(plan_of(scene).program->source);
  }
}

TEST(Rewrite, PtxasAcceptsOtherKernels) {
  for (const char* source : sample_kernels) expect_assembles(source);
  for (const char* name : {"hello", "average", "greyscale"}) expect_assembles(load_lesson(name).source);
  expect_assembles("__global__ void nothing() {}");
}

}  // namespace
}  // namespace gridscope::testing
