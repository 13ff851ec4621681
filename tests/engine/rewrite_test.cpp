#include "app/engine/gpu/rewrite.hpp"

#include <gtest/gtest.h>

#include "app/platform/files.hpp"
#include "app/platform/process.hpp"
#include "app/scene/guard.hpp"
#include "app/scene/lessons.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

void expect_assembles(const std::string& source) {
  const std::string ptx = gpu::rewrite(compile_program(source), read_file(resource_path("recorder.ptx")));
  const ProcessResult result =
      run_process({GRIDSCOPE_PTXAS, "--gpu-name=sm_75", "--warning-as-error", "--output-file=/dev/null", "-"}, ptx,
                  std::chrono::minutes(1));
  EXPECT_EQ(result.status, 0) << result.err << source;
}

TEST(Rewrite, PtxasAcceptsEveryLessonWithAndWithoutItsCheck) {
  for (const std::string_view name : lesson_names) {
    Scene scene = load_lesson(name);
    expect_assembles(scene.source);
    scene.guarded = false;
    expect_assembles(source_to_run(scene));
  }
}

TEST(Rewrite, PtxasAcceptsOtherKernels) {
  for (const char* source : sample_kernels) expect_assembles(source);
  expect_assembles("__global__ void nothing() {}");
}

}  // namespace
}  // namespace gridscope::testing
