#include <gmock/gmock.h>

#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using ProgramWindow = RealWindow;

TEST_F(ProgramWindow, OpensOnTheProgramsLaunchWhichCanBeChanged) {
  open({GRIDSCOPE_TESTS "/host/programs/steps.cu"});
  EXPECT_EQ(state()["bar"]["origin"], "main's launch at line 22");
  EXPECT_EQ(state()["bar"]["verdict"], "3 launches, 2 notes.");
  EXPECT_EQ(state()["program"]["output"], "right\n");
  EXPECT_EQ(state()["data"][0], 1000);
  EXPECT_EQ(state()["grid"][0], 4);
  type_in("block.x", "200");
  key("Return");
  EXPECT_THAT(text("headline"), ::testing::HasSubstr("200 elements of to are never written"));
  EXPECT_EQ(state()["bar"]["origin"], "What if: your sizes, not main's");
  click("timeline");
  // Two allocations and a copy come first.
  click("launch 3");
  EXPECT_EQ(state()["program"]["shown"], false);
  EXPECT_EQ(state()["block"][0], 256);
}

TEST_F(ProgramWindow, OnlyRunProgramGivesTheUsersRightsAndBothRunsCanBeStopped) {
  const std::filesystem::path mark = folder_.path() / "ran";
  write_file(folder_.path() / "endless.cu", fmt::format(R"(#include <cstdio>
__global__ void k() {{}}
int main() {{ fopen("{}", "w"); k<<<1, 1>>>(); puts("on"); for (volatile int i;; i = 0) {{}} }})",
                                                        mark.string()));
  const auto stop_when_on = [&] {
    wait_until([&] { return state().contains("program") && state()["program"]["output"] == "on\n"; });
    waits_for_progress_ = false;
    key("Escape");
    EXPECT_EQ(state()["bar"]["verdict"], "Cut short: 1 launch, no findings.");
  };
  waits_for_progress_ = true;
  open({(folder_.path() / "endless.cu").string()});
  EXPECT_THAT(state()["bar"]["origin"], ::testing::StartsWith("Assumed launch for now"));
  stop_when_on();
  EXPECT_FALSE(std::filesystem::exists(mark));
  waits_for_progress_ = true;
  click("run program");
  stop_when_on();
  EXPECT_TRUE(std::filesystem::exists(mark));
}

TEST_F(ProgramWindow, IsNotOfferedForALesson) {
  open({"vector"});
  EXPECT_FALSE(state()["controls"].contains("run program"));
  EXPECT_FALSE(state().contains("bar"));
}

}  // namespace
}  // namespace gridscope::testing
