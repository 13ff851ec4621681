// These tests send commands to the controller, and need no window.

#include "app/ui/state/controller.hpp"

#include <gmock/gmock.h>

#include "app/export/carried_scene.hpp"
#include "app/scene/files/scene_file.hpp"
#include "tests/ui/controller_fixture.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ui::Action;
using ui::FileAction;
using ui::Mode;

/// Three steps have the same note, and the last asks a question.
constexpr std::string_view three_steps = R"(
step = [{note = "Look.", launch = {n = 10, block = 4}}, {note = "Look.", launch.n = 20},
        {note = "Look.", launch.n = 30, view.question = "filtered"}])";

std::vector<Count> sizes_of_steps(const Document& document) {
  std::vector<Count> sizes;
  sizes.reserve(document.lecture.size());
  for (const Slide& step : document.lecture) sizes.push_back(step.scene.data.size.x);
  return sizes;
}

TEST_F(Controller, AChangeStaysInItsStepInEveryFileThatIsWritten) {
  open_scene(three_steps);
  send(new_n(11));
  step(1);
  EXPECT_EQ(n(), 20);
  send(new_n(21));
  EXPECT_THAT(sizes_of_steps(saved()), ElementsAre(11, 21, 30));
  send(new_n(22));
  choose_file(FileAction::save_as, path("copy.toml"));
  EXPECT_THAT(sizes_of_steps(open_document(path("copy.toml"))), ElementsAre(11, 22, 30));
  send(new_n(23));
  choose_file(FileAction::export_figure, path("figure.svg"));
  EXPECT_THAT(sizes_of_steps(open_document(path("figure.svg"))), ElementsAre(11, 23, 30));
  send(new_n(24));
  EXPECT_THAT(sizes_of_steps(last_work().value()), ElementsAre(11, 24, 30));

  start({.document = load_document("vector"), .engine = EngineChoice::cpu, .resume = true});
  EXPECT_EQ(workspace().step, 2);
  send(ui::OpenPath{path("copy.toml")});
  EXPECT_EQ(workspace().step, 2);
  EXPECT_EQ(n(), 22);
  step(-1);
  EXPECT_EQ(n(), 11);
}

TEST_F(Controller, UndoAndRedoKnowTheStepEvenAmongEqualOnes) {
  open_scene("step = [{launch.n = 10}, {}, {}]");
  step(1);
  step(1);
  send(new_n(11));
  send(FileAction::undo);
  EXPECT_EQ(workspace().step, 3);
  send(FileAction::undo);
  EXPECT_EQ(workspace().step, 2);
  send(FileAction::redo);
  send(FileAction::redo);
  send(ui::OpenLesson{load_document("hello")});
  send(FileAction::undo);
  EXPECT_EQ(workspace().step, 3);
  EXPECT_THAT(sizes_of_steps(saved()), ElementsAre(10, 10, 11));
}

TEST_F(Controller, AnAnswerOrASweepIsNoChangeToAStep) {
  open_scene(three_steps);
  const std::vector<Slide> written = workspace().lecture;
  send(ui::ToggleSweep{&Scene::data});
  ASSERT_GT(n(), 10);
  EXPECT_TRUE(saved().lecture == written);
  for (int i = 0; i < 3; ++i) step(1);
  ASSERT_EQ(workspace().view.question, Question::none);
  EXPECT_TRUE(saved().lecture == written);

  for (int i = 0; i < 2; ++i) send(ui::ToggleQuestion{Question::filtered});
  EXPECT_EQ(saved().lecture[2].view.question, Question::none);
}

TEST_F(Controller, ALecturesOwnSlideComesFirstAndOverwritesNoStep) {
  open_scene(fmt::format("note = 'Look.'\nlaunch.n = 5{}", three_steps));
  send(new_n(6));
  step(1);
  EXPECT_EQ(n(), 10);
  EXPECT_EQ(saved().scene.data.size.x, 6);
  EXPECT_THAT(sizes_of_steps(saved()), ElementsAre(10, 20, 30));
  step(-1);
  EXPECT_EQ(n(), 6);
}

TEST_F(Controller, AKernelPastedDuringAStepChangesOnlyThatStep) {
  const std::string kernel = "__global__ void mine(int* a) { a[threadIdx.x] = 1; }";
  open_scene(three_steps);
  step(1);
  send(ui::EditSource{.text = kernel, .is_new_kernel = true});
  const Document document = saved();
  ASSERT_EQ(document.lecture.size(), 3U);
  EXPECT_EQ(document.lecture[1].scene.source, kernel);
  EXPECT_EQ(document.lecture[1].note, "Look.");
  EXPECT_EQ(document.lecture[2].scene.source, load_lesson("vector").source);
  EXPECT_EQ(Work(document).step, 2);
}

TEST_F(Controller, EachEscapeDoesOneThingInAFixedOrder) {
  open_scene("launch = {n = 5, block = 4}");
  for (const ui::Command& command : std::vector<ui::Command>{
           Action::go_to_first_filtered, ui::ToggleMode{Mode::presenting}, ui::ToggleSweep{&Scene::data},
           ui::ToggleMode{Mode::gallery}, ui::Notice{"Done."}, Action::toggle_keys})
    send(command);
  const ui::Workspace& now = workspace();
  const auto open_things = [&] {
    return std::vector{now.listing_keys,
                       !now.notice.text.empty(),
                       now.mode == Mode::gallery,
                       now.sweep.has_value(),
                       now.mode_without_gallery() == Mode::presenting,
                       now.view.selected.has_value()};
  };
  std::vector<bool> expected(6, true);
  EXPECT_EQ(open_things(), expected);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    send(Action::escape);
    expected[i] = false;
    EXPECT_EQ(open_things(), expected) << i;
  }
  EXPECT_THAT(revealed_, ElementsAre(Item{Item::Kind::thread, 5}));
}

TEST_F(Controller, ASweepPlotsTheSawToothAndGoesBack) {
  open_scene("launch = {n = 5, block = 4}");
  send(ui::ToggleSweep{&Scene::data});
  const std::vector<Point> points = workspace().sweep.value().plot().points;
  ASSERT_EQ(points.size(), 13U);
  for (const Point& point : points) {
    const double threads = std::ceil(point.x / 4) * 4;
    EXPECT_DOUBLE_EQ(point.y, (threads - point.x) / threads);
  }
  send(Action::escape);
  EXPECT_EQ(n(), 5);
}

TEST_F(Controller, FramesGoOnWhileTheDiskIsStuckAndClosingLosesNothing) {
  open_scene("launch.n = 10");
  std::optional<FileLock> stuck(state_folder() / "writing.lock");
  stuck->lock();
  for (const ui::Command& command : std::vector<ui::Command>{new_n(11), new_n(12), FileAction::save, new_n(13)}) {
    controller_->carry_out(command);
    frame();
  }
  EXPECT_FALSE(last_work());
  EXPECT_EQ(open_document(path("scene.toml")).scene.data.size.x, 10);
  controller_->carry_out(new_n(14));
  stuck.reset();
  controller_->close();
  EXPECT_EQ(open_document(path("scene.toml")).scene.data.size.x, 12);
  EXPECT_EQ(last_work().value().scene.data.size.x, 14);
}

TEST_F(Controller, AFailedSaveIsReportedAndKeepsTheOldFile) {
  open_scene("launch.n = 10");
  choose_file(FileAction::save_as, path("missing/other.toml"));
  EXPECT_THAT(workspace().notice.text, HasSubstr("Cannot write"));
  EXPECT_EQ(workspace().file, path("scene.toml"));

  controller_->carry_out(FileAction::save_as);
  controller_->carry_out(ui::DialogResult{.shown = true, .file = path("missing/other.toml")});
  EXPECT_THROW(controller_->close(), Error);
}

TEST_F(Controller, SaveNeverWritesOverAnotherWindowsWork) {
  open_scene("launch.n = 10");
  WorkKeeper other;
  other.keep(load_document("image"));
  send(new_n(11));
  EXPECT_THAT(workspace().notice.text, HasSubstr("Another window's work"));
  send(ui::OpenPath{workspace().recent.at(0)});
  EXPECT_EQ(workspace().scene.lesson, "image");
  EXPECT_FALSE(workspace().file);
}

using KeptWork = Controller;

std::multiset<std::string> kept_notes() {
  std::multiset<std::string> notes;
  for (const auto& entry : std::filesystem::directory_iterator(state_folder())) {
    if (entry.path().extension() == ".toml") notes.insert(open_document(entry).note);
  }
  return notes;
}

TEST_F(KeptWork, OfAnyNumberOfWindowsSurvivesTheOthers) {
  std::multiset<std::string> expected;
  std::list<WorkKeeper> windows(9);
  std::vector<std::jthread> threads;
  for (WorkKeeper& window : windows) {
    const std::string name = std::to_string(threads.size());
    expected.insert(name + " second");
    threads.emplace_back([&window, name] {
      for (const char* turn : {" first", " second"}) window.keep({{.note = name + turn}});
    });
  }
  threads.clear();
  EXPECT_EQ(kept_notes(), expected);

  windows.resize(1);
  WorkKeeper().keep({{.note = "late"}});
  expected.insert("late");
  EXPECT_EQ(kept_notes(), expected);
  EXPECT_EQ(last_work().value().note, "late");
}

TEST_F(KeptWork, OfOneWindowAtATimeTakesOneFile) {
  for (const char* note : {"a", "b", "c"}) EXPECT_FALSE(WorkKeeper().keep({{.note = note}}));
  EXPECT_THAT(kept_notes(), ElementsAre("c"));
}

TEST_F(KeptWork, OfAnOlderReleaseIsFound) {
  std::filesystem::create_directory(state_folder());
  write_file(state_folder() / "last.toml", "format = 4\nnote = 'old'");
  EXPECT_EQ(last_work().value().note, "old");
}

}  // namespace
}  // namespace gridscope::testing
