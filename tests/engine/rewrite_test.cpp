#include <gtest/gtest.h>

#include "app/compile/compile_program.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/engine/gpu/ptx_version.hpp"
#include "app/platform/files.hpp"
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

TEST(OlderDrivers, GetTheVersionOfPtxThatCameWithThem) {
  const auto module = [](const char* version) { return fmt::format("//\n.version {}\n.target sm_75\n", version); };
  // The release history in the PTX ISA's manual gives these.
  for (const auto& [driver, version] : {std::pair{12'000, "8.0"},
                                        {12'040, "8.4"},
                                        {12'060, "8.5"},
                                        {12'080, "8.7"},
                                        {12'090, "8.8"},
                                        {13'000, "9.0"},
                                        {13'020, "9.0"}})
    EXPECT_EQ(gpu::for_driver(module("9.0"), driver), module(version));
}

TEST(OlderDrivers, CanReadThePackerAndOptimisedKernels) {
  EXPECT_EQ(complaints_of_ptxas(read_file(resource_path("packer.ptx"))), "");
  for (const char* name : {"vector", "greyscale", "tiled-matmul", "histogram", "reduction", "wrong-mask"}) {
    const Program program = *plan_of(load_lesson(name)).program;
    EXPECT_EQ(complaints_of_ptxas(optimise(program.input, program.symbol, 75).ptx), "") << name;
  }
}

}  // namespace
}  // namespace gridscope::testing
