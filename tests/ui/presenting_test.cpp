#include <gmock/gmock.h>

#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using Presenting = RealWindow;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(Presenting, TheLectureRunsFromStartToEndByKeyboard) {
  open({"week-one"}, "1024x768");
  key("F5");
  for (const char* headline :
       {"The data: 8 elements", "In each block, 8 threads", "An exact fit: 8", "In each block, 4 threads",
        "Which element does thread 1 of block 2 get?", "An exact fit: 12", "How many",
        "2 out-of-bounds threads, filtered", "2 out-of-bounds threads run unchecked", "How many", "24 out-of-bounds",
        "Unwritten elements rise from 0 to 232", "A grid of 3 × 2 blocks", "How many",
        "36 out-of-bounds threads, filtered", "Which element does thread (1, 1) of block (1, 1) get?",
        "36 out-of-bounds", "36 out-of-bounds threads run unchecked: 26 write past the end, 10 into the next row"}) {
    EXPECT_THAT(text("headline"), StartsWith(headline));
    EXPECT_EQ(text("problem"), "");
    key("Next");
  }
  EXPECT_THAT(text("verdict"), HasSubstr("P[31]"));
  key("Prior");
  EXPECT_THAT(text("headline"), StartsWith("Which element"));
}

TEST_F(Presenting, TypeGrowsAndTheBuildUpAddsOneThingAtATime) {
  open({}, "1024x768");
  const double usual = control("data.x").height();
  key("F5");
  const double large = control("data.x").height();
  EXPECT_GT(large, 1.2 * usual);
  key("equal");
  EXPECT_GT(control("data.x").height(), large);

  key("u");
  const Box diagram = box_of(state()["panels"][0]);
  const auto shows = [&](const Colour& colour) { return screenshot().share(diagram, colour) > 0.001; };
  EXPECT_FALSE(shows(light_theme.hues[1].pale));
  for (int stage = 0; stage < 3; ++stage) key("Next");
  EXPECT_TRUE(shows(light_theme.hues[1].pale));
  EXPECT_FALSE(shows(light_theme.filtered.pale));
  key("Next");
  EXPECT_EQ(text("headline"), "24 threads are out of bounds");
  EXPECT_TRUE(shows(light_theme.filtered.pale));

  key("question");
  EXPECT_GT(screenshot().share(control("keys"), light_theme.panel), 0.8);
  key("Escape");
  key("Escape");
  EXPECT_EQ(control("data.x").height(), usual);
}

TEST_F(Presenting, TheLaunchTheSelectionAndTheCameraFollowTheKeys) {
  open({}, "1024x768");
  key("F5");
  key("Tab");
  type("600");
  key("Return");
  key("Up");
  EXPECT_EQ(state()["block"][0], 257);
  for (int formula = 0; formula < 4; ++formula) key("r");
  EXPECT_THAT(text("headline"), StartsWith("86 elements of C are never written"));
  key("g");
  type("1:5");
  key("Return");
  key("bracketright");
  EXPECT_EQ(text("title"), "Thread 6 of block 1");

  key("3");
  chord("ctrl", "Right");
  EXPECT_NEAR(state()["yaw"], 0.64, 1e-9);
  key("z");
  EXPECT_NEAR(state()["zoom"], 2, 0.01);
}

TEST_F(Presenting, ASweepStartsAndEndsByKeyboard) {
  open({"--n", "5", "--block", "4"}, "1024x768");
  xdotool({"key", "s"});
  wait_until([&] { return state()["data"][0] > 5; });
  key("Escape");
  EXPECT_EQ(state()["data"][0], 5);
}

TEST_F(Presenting, UnfinishedInputStaysOutOfTheNextStep) {
  write_file(folder_.path() / "lecture.toml", R"(format = 4
step = [{launch.n = 10}, {launch.n = 20}, {launch.n = 300000}, {launch.n = 400000}])");
  open({(folder_.path() / "lecture.toml").string()}, "1024x768");
  type_in("data.x", "77");
  key("Next");
  EXPECT_EQ(state()["data"][0], 20);
  key("Prior");
  EXPECT_EQ(state()["data"][0], 77);

  move_to(control("data.x.slider").centre());
  send({"mousedown", "1"});
  key("Next");
  send({"mouseup", "1"});
  EXPECT_EQ(state()["data"][0], 20);

  key("Next");
  send({"key", "--delay", "0", "f", "Next"});
  EXPECT_EQ(state()["lecture_step"], 4);
  EXPECT_EQ(state()["zoom"], 1);
}

}  // namespace
}  // namespace gridscope::testing
