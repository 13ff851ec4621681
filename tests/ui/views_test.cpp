#include <gmock/gmock.h>

#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using Views = RealWindow;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(Views, ShareTheSelectionAndFollowTheLaunch) {
  open({"image", "--n", "76,62", "--block", "16,16"});
  key("f");
  const std::string thread = text("title");
  for (const char* headline : {"31 of 160 warps diverge", "The read of P[i] uses", "20 blocks fill only 12.5%",
                               "192 of 256 threads write P", "A block of"}) {
    key("o");
    EXPECT_THAT(text("headline"), StartsWith(headline));
    EXPECT_EQ(text("title"), thread);
  }
  click("shape.32,4");
  EXPECT_EQ(state()["block"], nlohmann::json({32, 4, 1}));
  key("o");
  EXPECT_EQ(text("view"), "tiles");
  key("o");
  key("o");
  // Each of the 62 rows has one warp on the right edge.
  EXPECT_THAT(text("headline"), StartsWith("62 of 192 warps diverge"));
}

TEST_F(Views, AKeyKeepsItsModifierHoweverSoonThatIsLetGo) {
  open({}, "1024x768");
  for (const char* view : {"tiles", "shapes", "steps"}) {
    send({"keydown", "--delay", "0", "shift", "keydown", "--delay", "0", "o", "keyup", "--delay", "0", "shift", "keyup",
          "o"});
    EXPECT_EQ(text("view"), view);
  }
}

TEST_F(Views, TheTreeIsSteppedWhilePresentingAndThenScrubbedAndPlayed) {
  open({"average"}, "1024x768");
  key("F5");
  key("Next");
  EXPECT_EQ(text("headline"), "All 8 threads start");
  key("j");
  key("j");
  EXPECT_THAT(text("detail"), StartsWith("Step 10 of 26"));
  key("Prior");
  EXPECT_EQ(text("headline"), "4 of 8 threads write s");
  key("F5");
  const Box slider = control("step");
  click(Point{slider.right - slider.width() * 0.1, slider.centre().y});
  EXPECT_GT(state()["step"], 20);
  click("play");
  EXPECT_EQ(text("headline"), "Thread 0 writes part");
}

TEST_F(Views, AComparisonIsUnpinnedAndAnAccessChosen) {
  open({"k-per-thread"});
  EXPECT_EQ(text("headline"), "Sectors fall from 1,024 to 128");
  key("v");
  EXPECT_THAT(text("headline"), StartsWith("The read of A[i] is coalesced"));
  click("access.2");
  EXPECT_THAT(text("headline"), StartsWith("The write of A[i]"));
  EXPECT_THAT(text("detail"), HasSubstr("16 requests touch 64 sectors"));
}

}  // namespace
}  // namespace gridscope::testing
