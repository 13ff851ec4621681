#include <gmock/gmock.h>

#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using ProgramWindow = RealWindow;

TEST_F(ProgramWindow, ALaunchFromTheTimelineHasTheProgramsSizesAndCanBeChanged) {
  open({GRIDSCOPE_TESTS "/host/programs/steps.cu"});
  click("run program");
  EXPECT_EQ(state()["program"]["headline"], "3 launches, no findings.");
  EXPECT_EQ(state()["program"]["output"], "right\n");
  // Two allocations and a copy come first.
  click("launch 3");
  EXPECT_EQ(state()["program"]["shown"], false);
  EXPECT_EQ(state()["data"][0], 1000);
  EXPECT_EQ(state()["grid"][0], 4);
  type_in("block.x", "200");
  key("Return");
  EXPECT_THAT(text("headline"), ::testing::HasSubstr("200 elements of to are never written"));
  click("timeline");
  type_in("program arguments", "5");
  key("Return");
  EXPECT_EQ(state()["program"]["headline"], "5 launches, no findings.");
}

TEST_F(ProgramWindow, HostCodeRunsOnlyWhenAskedAndCanBeStopped) {
  const std::filesystem::path mark = folder_.path() / "ran";
  write_file(folder_.path() / "endless.cu", R"(#include <cstdio>
__global__ void k() {}
int main() { fclose(fopen("ran", "w")); k<<<1, 1>>>(); puts("on"); for (volatile int i;; i = 0) {} })");
  open({(folder_.path() / "endless.cu").string()});
  EXPECT_FALSE(std::filesystem::exists(mark));
  waits_for_progress_ = true;
  click("run program");
  wait_until([&] { return state()["program"]["output"] == "on\n"; });
  EXPECT_TRUE(std::filesystem::exists(mark));
  waits_for_progress_ = false;
  key("Escape");
  EXPECT_EQ(state()["program"]["running"], false);
  EXPECT_EQ(state()["program"]["headline"], "1 launch, no findings.");
}

TEST_F(ProgramWindow, IsNotOfferedForALesson) {
  open({"vector"});
  EXPECT_FALSE(state()["controls"].contains("run program"));
}

}  // namespace
}  // namespace gridscope::testing
