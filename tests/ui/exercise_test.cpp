#include <gmock/gmock.h>

#include "app/scene/files/scene_file.hpp"
#include "tests/ui/controller_fixture.hpp"

namespace gridscope::testing {
namespace {

class Exercises : public Controller {
 protected:
  void open(const std::string& name) { start({load_document(name), EngineChoice::cpu, name}); }
  std::string solution() const { return workspace().scene.exercise->reference.source; }
  bool passed() const { return workspace().exercise.mark->passed; }
  void answer(const std::string& text) {
    send(ui::Edit{[text](ui::Workspace& next) {
      if (next.prompt) next.prompt->text = text;
    }});
    send(ui::Action::confirm_prompt);
  }
};

TEST_F(Exercises, AFailureThatThePictureHidesComesOnShowAndProgressIsKept) {
  open("vector-add");
  EXPECT_FALSE(passed());
  EXPECT_EQ(n(), 12);
  std::string one_block = solution();
  one_block.replace(one_block.find("blockIdx.x"), 10, "0");
  send(ui::EditSource{one_block, true});
  EXPECT_EQ(n(), 33);
  EXPECT_EQ(workspace().view.kind, ViewKind::results);
  send(ui::ExerciseAction::show_hint);
  send(ui::EditSource{solution()});
  EXPECT_TRUE(passed());
  EXPECT_EQ(n(), 12);
  send(ui::ExerciseAction::next);
  EXPECT_EQ(workspace().scene.exercise->name, "saxpy");
  EXPECT_EQ(workspace().exercise.progress, ExerciseProgress());

  open("vector-add");
  EXPECT_EQ(workspace().scene.source, solution());
  EXPECT_EQ(workspace().exercise.progress.hints_shown, 1);
  send(ui::ExerciseAction::start_over);
  EXPECT_FALSE(passed());
  send(ui::ToggleMode{ui::Mode::gallery});
  EXPECT_THAT(workspace().passed_exercises, ::testing::ElementsAre("vector-add"));
  send(ui::FileAction::undo);
  EXPECT_EQ(workspace().scene.source, solution());
}

TEST_F(Exercises, EachSaveOfTheStudentsFileIsMarked) {
  open("relu");
  choose_file(ui::FileAction::choose_attempt_file, path("mine.cu"));
  EXPECT_EQ(read_file(path("mine.cu")), workspace().scene.exercise->starter);
  write_file(path("mine.cu"), solution());
  while (workspace().scene.source != solution()) settle();
  settle();
  EXPECT_TRUE(passed());
}

TEST_F(Exercises, ALecturerMakesOneFromASceneAndHandsItOut) {
  open("tiled-matmul");
  const std::string source = workspace().scene.source;
  send(ui::ExerciseAction::make);
  answer("Use tiles.");
  send(ui::ExerciseAction::toggle_budgets);
  // Each thread of a 12 × 12 product loads two elements in each of three phases.
  EXPECT_EQ(workspace().scene.exercise->budgets.at(Cost::loads), 6);
  send(ui::EditSource{source});
  EXPECT_TRUE(passed());
  choose_file(ui::FileAction::save_handout, path("handout.toml"));
  EXPECT_THAT(read_file(path("handout.toml")), ::testing::Not(::testing::HasSubstr("__shared__")));
  const Scene handout = read_scene_file(path("handout.toml")).scene;
  EXPECT_EQ(handout.exercise->task, "Use tiles.");
  EXPECT_THAT(handout.source, ::testing::HasSubstr("__global__ void tiled("));
}

}  // namespace
}  // namespace gridscope::testing
