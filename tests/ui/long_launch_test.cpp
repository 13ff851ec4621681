#include <gmock/gmock.h>

#include "app/platform/files.hpp"
#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using LongLaunch = RealWindow;
using ::testing::HasSubstr;

TEST_F(LongLaunch, ShowsItsProgressAndStopsByKeyOrButton) {
  const std::string file = folder_.path() / "spin.cu";
  write_file(file, "__global__ void k(volatile int* p, int n) { while (n == 999 && p[0] >= 0) {} }");
  open({file, "--n", "1000", "--max-steps", "1e15"});
  waits_for_progress_ = true;
  key("Left");
  EXPECT_THAT(text("progress"), HasSubstr("Running 1,024 threads: 0%"));
  key("Escape");
  wait_until([&] { return state()["settled"] == true; });
  EXPECT_EQ(text("problem"), "Run it again, or choose another.");

  key("F5");
  xdotool({"key", "c"});
  wait_until([&] { return text("notice") == "Making the figure. Esc stops it."; });
  key("Escape");
  EXPECT_EQ(text("notice"), "The figure was stopped, and nothing was written.");
  EXPECT_EQ(state()["presenting"], true);
  key("F5");

  click("again");
  click("stop");
  wait_until([&] { return state()["settled"] == true; });
  waits_for_progress_ = false;
  key("Left");
  EXPECT_EQ(text("problem"), "");
  EXPECT_EQ(state()["data"][0], 998);
}

TEST_F(LongLaunch, KeepsItsPictureWhenTheSearchForRacesIsStopped) {
  const std::string file = folder_.path() / "tiles.cu";
  write_file(file, R"(__global__ void k(float* out, int n) {
  __shared__ float s[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int turn = 0; turn < 16; ++turn) s[threadIdx.x] = turn;
  if (i < n) out[i] = s[threadIdx.x];
})");
  open({file, "--n", "1000", "--block", "256"});
  waits_for_progress_ = true;
  type_in("data.x", "8e6");
  key("Return");
  wait_until([&] { return state()["grid"][0] == 31'250 && !text("progress").empty(); });
  key("Escape");
  wait_until([&] { return state()["settled"] == true; });
  EXPECT_EQ(text("problem"), "");
  EXPECT_EQ(state()["grid"][0], 31'250);
}

TEST_F(LongLaunch, TheOneBadThreadIsOneKeyAway) {
  const std::string file = folder_.path() / "needle.cu";
  write_file(file, R"(__global__ void k(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i == 12345678 ? -1 : i] = 1;
})");
  open({file, "--n", "20000001"});
  key("f");
  EXPECT_EQ(state()["formulas"][0], "i = 78125 * 256 + 1 = 20000001");
  key("w");
  EXPECT_EQ(state()["formulas"][0], "i = 48225 * 256 + 78 = 12345678");
}

}  // namespace
}  // namespace gridscope::testing
