#include <gmock/gmock.h>

#include "app/scene/files/lessons.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/real_window.hpp"
#include "tests/ui/controller_fixture.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST_F(Controller, AClickerGoesThroughAStepsStagesAndPhasesWithoutChangingTheStep) {
  open_scene(
      R"(step = [{launch.n = 10, view.stage = "indices"}, {kernel.lesson = "tiled-matmul", view = {show = "tiles", step = 2}},
  {kernel.lesson = "vector", launch.n = 4, view = {show = "steps", step = 1}}, {view = {show = "steps", step = 3, still = true}}, {launch.n = 7}])");
  const Document before = open_document(path("scene.toml"));
  std::vector<std::string> places;
  for (int click = 0; click < 9; ++click, step(1))
    places.push_back(
        fmt::format("{} {} {}", workspace().step, static_cast<int>(workspace().view.stage), workspace().view.step));
  EXPECT_THAT(places, ElementsAre("1 3 0", "1 4 0", "1 5 0", "2 5 2", "2 5 3", "3 5 1", "3 5 2", "4 5 3", "5 5 0"));
  EXPECT_EQ(saved().lecture, before.lecture);
}

TEST_F(Controller, StepsAreAddedMovedAndDeletedAndEachKeepsItsOwnPicture) {
  open_scene("launch.n = 10");
  const auto steps = [&] {
    std::vector<std::string> all;
    for (const Slide& each : saved().lecture)
      all.push_back(fmt::format("{}{}", each.scene.data.size.x, each.view.headline));
    return all;
  };
  send(ui::Action::add_step);
  send(ui::EditWords{ui::EditWords::Part::headline});
  send(ui::Edit{[](ui::Workspace& next) { next.prompt = {"", " first", next.prompt.value_or(ui::Prompt()).accept}; }});
  send(ui::Action::confirm_prompt);
  for (const Count size : {20, 30}) {
    send(new_n(size));
    send(ui::Action::add_step);
  }
  EXPECT_THAT(steps(), ElementsAre("10 first", "20", "30"));
  send(ui::Edit{[](ui::Workspace& next) { next.move_step(-1); }});
  EXPECT_THAT(steps(), ElementsAre("10 first", "30", "20"));
  send(ui::Edit{&ui::Workspace::delete_step});
  EXPECT_THAT(steps(), ElementsAre("10 first", "20"));
  send(ui::FileAction::undo);
  EXPECT_THAT(steps(), ElementsAre("10 first", "30", "20"));
  for (int i = 0; i < 4; ++i) send(ui::Edit{&ui::Workspace::delete_step});
  EXPECT_THAT(steps(), ElementsAre());
}

TEST_F(Controller, ADroppedFileFillsAnArrayOrLeavesTheSceneAsItWas) {
  open_scene("kernel.lesson = 'greyscale'");
  const Scene before = workspace().scene;
  write_file(path("cut.jpg"), jpeg_file(1).substr(0, 300));
  write_file(path("large.csv"), "1,2,300");
  for (const auto& [name, cause] : {std::pair{"cut.jpg", "damaged JPEG"}, {"large.csv", "cannot hold 300"}}) {
    send(ui::OpenPath{path(name)});
    EXPECT_THAT(workspace().notice.text, HasSubstr(cause));
    EXPECT_EQ(workspace().scene, before);
  }
  write_file(path("grey.png"), png_file({3, 2, 8, 0}, {"abc", "def"}));
  send(ui::OpenPath{path("grey.png")});
  EXPECT_EQ(workspace().scene.data.size, (Dim3{3, 2}));
  EXPECT_EQ(workspace().results.figure_data->planes->images.at(0).raster->pixels.at(5), 0xff666666);
  EXPECT_EQ(saved().scene, workspace().scene);
  send(ui::FileAction::undo);
  EXPECT_EQ(workspace().scene, before);
}

using Lectures = RealWindow;

TEST_F(Lectures, AreBuiltPresentedSavedReopenedAndExportedWithTheMouse) {
  const auto press = [&](std::initializer_list<const char*> controls) {
    for (const char* id : controls) click(id);
  };
  // The two names of files are the only things that are typed.
  const auto answer = [&](const std::string& name) {
    type_in("answer", (folder_.path() / name).string());
    click("confirm");
  };
  open({}, "1280x720");
  set_clipboard(load_lesson("tiled-matmul").source);
  press({"file", "file.8", "kernel", "kernel.1", "teach", "build_up", "add_step"});
  press({"build_up", "labels", "labels.6", "add_step"});
  press({"compare", "kernel", "kernel.0", "add_step"});
  press({"compare", "phase.back", "add_step"});
  press({"ask", "ask.2", "number.600", "add_step"});
  press({"ask", "labels", "labels.0", "add_step"});
  press({"this_step", "this_step.7", "earlier", "later", "file", "file.2"});
  answer("tiling.toml");

  restart({"vector"});
  press({"file", "file.10", "step.1", "present"});
  std::vector<std::string> shown;
  for (int i = 0; i < 14; ++i, click("next"))
    shown.push_back(fmt::format("{} {}", state()["lecture_step"].get<int>(), text("headline").substr(0, 16)));
  EXPECT_THAT(shown, ElementsAre("1 The data: 10 × ", "1 A grid of 3 × 3", "1 In each block, 4", "1 Each thread work",
                                 "1 44 threads are o", "1 A thread reads 1", "2 Block (1, 1) mak", "3 Global loads fal",
                                 "4 Phase 1 of 3: on", "5 Phase 1 of 3: on", "5 Phase 1 of 3: on", "5 Phase 2 of 3: on",
                                 "5 Phase 3 of 3: on", "6 A block reads up"));
  EXPECT_FALSE(state()["controls"].contains("data.x"));
  press({"exit", "export", "Format.PNG", "frames", "frames.1", "save_figure"});
  answer("step-%02d.svg");
  EXPECT_THAT(text("notice"), HasSubstr("step-01.svg and 13 more"));
}

TEST_F(Lectures, TheWindowPaintsAPhotographsOwnPixels) {
  open({"greyscale"});
  const Box before = box_of(state()["panels"][0]);
  EXPECT_EQ(
      screenshot().at(before.origin() + Point{before.width() * 46.5 / 76, before.height() * 28.5 / 62}) & 0xffffff,
      0xffe27a);
}

}  // namespace
}  // namespace gridscope::testing
