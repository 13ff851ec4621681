#include <gmock/gmock.h>

#include <set>

#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using Json = nlohmann::json;
using Window = RealWindow;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const Theme& theme = light_theme;

Box shifted(const Box& box, double cells) {
  return Box::around(box.centre() + Point{cells * box.width(), 0}, box.width(), box.height()).grown(-5);
}

TEST_F(Window, OpensOnVectorAdditionAndMarksTheFilteredThreads) {
  open({});
  EXPECT_EQ(text("headline"), "24 out-of-bounds threads, filtered by i < n");
  EXPECT_EQ(text("status"), "Ran on the CPU. The CPU engine was chosen.");
  EXPECT_EQ(state()["formulas"][0], "i = 3 * 256 + 232 = 1000");
  const Box first_filtered = box_of(state()["thread_at"][0]);
  const Screenshot shot = screenshot();
  EXPECT_GT(shot.share(shifted(first_filtered, -1), theme.hues[3].pale), 0.6);
  EXPECT_GT(shot.share(shifted(first_filtered, 1), theme.filtered.pale), 0.4);

  click("guard");
  EXPECT_THAT(text("headline"), HasSubstr("write past the end of C"));
  EXPECT_GT(screenshot().share(shifted(first_filtered, 1), theme.illegal.pale), 0.6);
}

TEST_F(Window, ThePictureFollowsTheThemeKey) {
  open({});
  const Box next_filtered = shifted(box_of(state()["thread_at"][0]), 1);
  for (const Theme* next : {&dark_theme, &print_theme, &light_theme}) {
    key("t");
    EXPECT_GT(screenshot().share(next_filtered, next->filtered.pale), 0.4);
  }
}

TEST_F(Window, NFollowsItsSliderItsFieldAndTheArrowKeys) {
  open({});
  const Json panels = state()["panels"];
  const Box slider = control("data.x.slider");
  move_to(slider.centre());
  send({"mousedown", "1"});
  std::set<Count> seen;
  for (const double offset : {10, 25, 40}) {
    move_to(slider.centre() + Point{offset, 0});
    const Count n = state()["data"][0];
    seen.insert(n);
    EXPECT_TRUE(n % 100 == 0 || std::has_single_bit(static_cast<std::uint64_t>(n))) << n;
    EXPECT_EQ(state()["grid"][0], (n + 255) / 256);
    EXPECT_EQ(state()["panels"][0], panels[0]);
  }
  send({"mouseup", "1"});
  EXPECT_EQ(seen.size(), 3U);
  key("Left");
  EXPECT_EQ(state()["data"][0], *seen.rbegin() - 1);

  type_in("data.x", "2,000");
  EXPECT_THAT(text("headline"), StartsWith("48 out-of-bounds threads"));
  key("Up");
  key("Up");
  EXPECT_THAT(text("headline"), StartsWith("46 out-of-bounds threads"));
}

TEST_F(Window, TheSwitchesChangeDimensionInAnyCombination) {
  open({}, "1024x768");
  click("data.2D");
  EXPECT_THAT(text("headline"), StartsWith("22 out-of-bounds threads, filtered by col < width"));
  click("data.3D");
  EXPECT_THAT(text("headline"), StartsWith("468 out-of-bounds"));
  const Box volume = box_of(state()["panels"][0]);
  const Screenshot before = screenshot();
  EXPECT_GT(before.share(volume, theme.hues[0].pale), 0.01);
  move_to(volume.centre());
  send({"mousedown", "1"});
  move_to(volume.centre() + Point{120, 0});
  send({"mouseup", "1", "mousemove", "1", "1"});
  EXPECT_LT(state()["yaw"], 0);
  EXPECT_NE(screenshot().in(volume), before.in(volume));

  click("data.1D");
  click("block.3D");
  click("grid.2D");
  EXPECT_EQ(text("lesson"), "flat");
  EXPECT_EQ(state()["block"], Json({8, 8, 4}));
  EXPECT_EQ(state()["grid"], Json({2, 2, 1}));
}

TEST_F(Window, AThreadAndItsElementLightEachOtherUp) {
  open({"image", "--n", "14,10", "--no-guard"});
  const Box stray = box_of(state()["thread_at"][0]);
  click(stray.centre() + Point{stray.width(), 2 * stray.height()});
  move_to({1, 1});
  EXPECT_EQ(text("title"), "Thread (3, 2) of block (3, 0)");
  EXPECT_EQ(state()["elements"], Json({43}));
  const Box element = box_of(state()["element_at"][0]);
  EXPECT_GT(screenshot().share(element.grown(2), theme.ink), 0.04);

  move_to(element.centre() + Point{4 * element.width(), 0});
  EXPECT_EQ(text("title"), "Thread (1, 3) of block (1, 0)");
  EXPECT_GT(screenshot().share(box_of(state()["thread_at"][0]).grown(2), theme.accent), 0.04);
  EXPECT_EQ(screenshot().share(element.grown(2), theme.ink), 0);
}

TEST_F(Window, AKeyOrATypedIndexGoesToOneThreadInMillions) {
  open({"--n", "5000001"});
  key("g");
  type("2500000");
  key("Return");
  EXPECT_EQ(state()["formulas"][0], "i = 9765 * 256 + 160 = 2500000");
  EXPECT_GT(box_of(state()["thread_at"][1]).width(), 40);
  key("f");
  EXPECT_EQ(text("verdict"), "5000001 < 5000001 is false, so this thread touches no memory.");
  const Box filtered = box_of(state()["thread_at"][1]);
  EXPECT_GT(screenshot().share(shifted(filtered, 1), theme.filtered.pale), 0.4);
  key("Home");
  EXPECT_EQ(state()["zoom"], 1);
  move_to(box_of(state()["panels"][1]).centre());
  send({"click", "--repeat", "4", "--delay", "0", "4"});
  EXPECT_NEAR(state()["zoom"], 4, 0.01);
}

TEST_F(Window, AWrongEntryIsMarkedInPlaceAndTheLastPictureStaysDimmed) {
  open({});
  const Box diagram = box_of(state()["panels"][0]);
  EXPECT_GT(screenshot().share(diagram, theme.hues[0].pale), 0.01);
  type_in("block.x", "x");
  EXPECT_THAT(text("problem"), HasSubstr("'x' is not a whole number"));
  const Screenshot dimmed = screenshot();
  EXPECT_GT(dimmed.share(control("block.x"), theme.illegal.pale), 0.5);
  EXPECT_EQ(dimmed.share(diagram, theme.hues[0].pale), 0);
  EXPECT_LT(dimmed.share(diagram, theme.paper), 0.9);

  type_in("block.x", "2000");
  EXPECT_THAT(text("problem"), HasSubstr("at most 1,024 threads"));
  EXPECT_THAT(text("headline"), StartsWith("24 out-of-bounds"));
  click("nearest");
  EXPECT_EQ(text("problem"), "");
  EXPECT_EQ(state()["block"][0], 1024);
}

TEST_F(Window, TheGridComesFromTheMenuOrAnExpression) {
  open({});
  wait_until([&] { return state().value("formula_grids", Json()).size() == 4; });
  EXPECT_EQ(state()["formula_grids"], Json({{4, 1, 1}, {4, 1, 1}, {4, 1, 1}, {3, 1, 1}}));
  click("grid");
  click("grid.4");
  EXPECT_THAT(text("headline"), StartsWith("232 elements of C are never written"));
  click("grid");
  click("grid.6");
  type_in("grid.x.expression", "n/100+");
  EXPECT_THAT(text("problem"), HasSubstr("expected an expression"));
  type("2");
  EXPECT_EQ(state()["grid"][0], 12);
}

TEST_F(Window, DrawsNothingAndUsesNoProcessorWhenIdle) {
  paint_every_frame();
  open({}, "1024x768");
  click("data.x");
  EXPECT_TRUE(comes_to_rest_for(std::chrono::seconds(2)));
}

TEST_F(Window, AnEscapeThatClosesAMenuAFieldOrAPromptDoesNothingElse) {
  open({}, "1024x768");
  key("e");
  for (const auto& [opener, inside] :
       {std::pair{"file", "file.0"}, {"labels", "labels.0"}, {"save_figure", "answer"}}) {
    click(opener);
    ASSERT_TRUE(state()["controls"].contains(inside));
    key("Escape");
    EXPECT_FALSE(state()["controls"].contains(inside));
    ASSERT_TRUE(state()["controls"].contains("preview")) << opener;
  }
  type_in("go_to", "5");
  key("Escape");
  EXPECT_TRUE(state()["controls"].contains("preview"));
  key("Escape");
  EXPECT_FALSE(state()["controls"].contains("preview"));
}

TEST_F(Window, UsesWaylandOnlyIfTheXServerDoesNotAnswer) {
  if (!find_program("weston")) GTEST_SKIP() << "This needs weston.";
  environment_ = {"XDG_RUNTIME_DIR=" + folder_.path().string(), "WAYLAND_DISPLAY=compositor"};
  reproc::process weston;
  start(weston,
        {"env", environment_[0], "weston", "--backend=headless-backend.so", "--shell=kiosk-shell.so", "--width=1920",
         "--height=1080", "--no-config", "--socket=compositor", "--log=" + (folder_.path() / "weston.log").string()});
  open({"--n", "7"}, "1024x768");
  wait_until([&] { return std::filesystem::exists(folder_.path() / "compositor"); });
  // This fails unless the window is on the X server.
  restart({"--n", "8"});

  environment_.push_back("DISPLAY=" + (folder_.path() / "no-server/:0").string());
  paint_every_frame();
  launch({"--n", "1000"});
  wait_until([&] { return state().contains("headline"); });
  EXPECT_EQ(text("headline"), "24 out-of-bounds threads, filtered by i < n");
}

}  // namespace
}  // namespace gridscope::testing
