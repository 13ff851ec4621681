#include "app/scene/files/scene_file.hpp"

#include <gmock/gmock.h>

#include <regex>

#include "app/base/words.hpp"
#include "app/platform/files.hpp"
#include "app/scene/edit/history.hpp"
#include "app/scene/exercise.hpp"
#include "app/scene/files/command_line.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/command.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string sample() { return read_file(GRIDSCOPE_TESTS "/scene/samples/format-1.toml"); }

/// A lesson with every option away from its default.
Document elaborate() {
  return document_of(
      {"flat",       "--n",       "77",       "--block",     "2,3",         "--grid",  "auto,(n > 1 ? 1'0 : 2)",
       "--no-guard", "--set",     "n=-5",     "--array",     "A=2*n",       "--fill",  "B=random:0:1",
       "--index",    "i",         "--shared", "8",           "--max-steps", "9",       "--labels",
       "blockIdx",   "--element", "3",        "--yaw=-1.25", "--cut-away",  "0.1",     "--zoom-threads",
       "3,1.5,-2",   "--stage",   "threads",  "--question",  "filtered",    "--theme", "dark",
       "--preset",   "slide",     "--width",  "12cm",        "--scale",     "2",       "--no-legend",
       "--source"});
}

TEST(SceneFile, TheSampleOfFormatOneOpensWhole) {
  const Document document = read_scene(sample(), "sample");
  const Scene& scene = document.scene;
  EXPECT_EQ(scene.title, "Every key of format 1");
  EXPECT_EQ(document.note, "Größe: 14 × 10");
  EXPECT_EQ(scene.block, (Shape{{4, 4}, 2}));
  EXPECT_THAT(scene.grid.expressions, ElementsAre("ceil(width/4.0)", "", ""));
  EXPECT_EQ(scene.scalars.at("height"), "9");
  EXPECT_EQ(scene.shared_bytes.value_or(0) + scene.max_steps, 1064);
  EXPECT_EQ(document.view, (View{.cameras = {{{}, {2, {3.5, 4.5}}, {}}},
                                 .orbit = {-0.5, 0.25, 1, 0.5},
                                 .labels = Labels::thread_idx,
                                 .selected = Item{Item::Kind::element, 43},
                                 .stage = Stage::check,
                                 .question = Question::element}));
  EXPECT_EQ(document.figure,
            (FigureStyle{ThemeName::print, Preset::column, 300, 2, false, false, true, true, false, true, true}));
  EXPECT_EQ(document.pinned.value().data.size.x, 10);
  EXPECT_EQ(document.lecture.at(1).scene.data, (Shape{{10, 6, 5}, 3}));
  // 16 × 12 threads reach places up to 11 * 14 + 15 = 169. Row 11 and two threads of row 10 are past 154 elements.
  EXPECT_EQ(run_of(scene).report.counts.threads(is_illegal).count, 18);
}

TEST(SceneFile, WhatIsSavedOpensTheSame) {
  Document odd = elaborate();
  odd.note = "\nquotes \"\"\" ''' and \\ a tab\t";
  std::vector<Document> documents = {read_scene(sample(), "sample"), load_document("week-one"), odd};
  std::mt19937 random(8);
  for (int i = 0; i < 30; ++i) documents.push_back({{random_scene(random)}});
  for (const Document& document : documents)
    EXPECT_TRUE(read_scene(scene_text(document), "saved") == document) << scene_text(document);
}

TEST(SceneFile, AsWindowsSavesItIsTheSameScene) {
  EXPECT_TRUE(read_scene("\xEF\xBB\xBF" + std::regex_replace(sample(), std::regex("\n"), "\r\n"), "a") ==
              read_scene(sample(), "b"));
}

TEST(SceneFile, AMistakeGetsItsLineItsKeyAndWhatWasExpected) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"format = 1\n[launch]\nblok = 4", "my.toml, line 3: launch.blok: there is no such key. Did you mean 'block'?"},
      {"format = 1\n[figur]", "line 2: figur: there is no such key. Did you mean 'figure'?"},
      {"format = 1\n[kernel]\ncheck = \"no\"", "line 3: kernel.check: expected true or false"},
      {"format = 1\nlaunch.n = [4, -1]", "line 2: launch.n: '-1' is negative"},
      {"format = 1\nfigure.theme = \"sepia\"", "figure.theme: expected light, dark or print"},
      {"format = 1\nview.pitch = nan", "view.pitch: expected a number from -1.5 to 1.5"},
      {"format = 1\n[[step]]\n[[step]]\nview.stag = 1",
       "line 4: step.view.stag: there is no such key. Did you mean 'stage'?"},
      {"format = 6\nnew_thing = 1", "from a newer gridscope. It has format 6"},
      {"format = 3\nview.step = -1", "view.step: expected a whole number that is not negative"},
      {"[launch]\nn = 4", "format = 5"},
      {"format = 5\nkernel.source_bytes = \"\u4e2d\"", "kernel.source_bytes: each character stands for one byte"},
      {"format = 2\nkernel.replace = [\"j < n\", \"\"]", "kernel.replace: the source has no 'j < n'"},
      {"format = 1\n[}.launch]", "line 2: this is not TOML"},
      {"format = 1\nnote = “curly”", "line 2: this is not TOML"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(complaint_of([&] { read_scene(text, "my.toml"); }), HasSubstr(message));
}

TEST(SceneFile, Format1HasNoDynamicSharedMemoryUnlessItSaysSo) {
  const std::string kernel =
      "\nkernel.source = '__global__ void k() { extern __shared__ int s[]; s[threadIdx.x] = 1; }'";
  EXPECT_EQ(plan_of(read_scene("format = 1" + kernel, "").scene).launch->shared_bytes, 0);
  EXPECT_EQ(plan_of(read_scene("format = 2" + kernel, "").scene).launch->shared_bytes, 256 * 4);
}

TEST(SceneFile, TheSampleOfFormat2OpensWhole) {
  const Document document =
      read_scene(read_file(std::filesystem::path(GRIDSCOPE_TESTS) / "scene/samples/format-2.toml"), "");
  EXPECT_EQ(document.guide.group + document.guide.notice, "Week 3Look at A.");
  EXPECT_TRUE(document.view.flat && document.view.ptx && document.view.element_labels == ElementLabels::thread);
  EXPECT_EQ(document.view.selected, (Item{Item::Kind::element, 5, "A"}));
  EXPECT_EQ(document.scene.fills.at("B"), host_memory);
  ASSERT_EQ(document.guide.experiments.size(), 1);
  const Experiment& experiment = document.guide.experiments[0];
  EXPECT_EQ(experiment.label + experiment.notice,
            "Minus"
            "Now it subtracts.");
  EXPECT_THAT(experiment.slide.scene.source, HasSubstr("A[i] - B[i]"));
  EXPECT_EQ(experiment.slide.scene.data.size.x, 12);
  EXPECT_TRUE(read_scene(scene_text(document), "") == document);
}

TEST(CopyAsCommand, ARealShellGivesBackTheSameDocument) {
  for (const Document& document :
       {elaborate(), document_of({"flat"}), document_of({"row-major", "--no-flat", "--elements", "value"}),
        document_of({"2d-rounding", "--grid", "auto,auto"}), document_of({"smoothing", "--element", "in[3]"}),
        document_of({"--n", "9,9", "--grid", "auto"})}) {
    const ProcessResult words =
        run_process({"sh", "-c", "printf '%s\\n' " + shell_line(arguments_for(document))}, "", std::chrono::seconds(9));
    const std::vector<std::string_view> lines = lines_of(words.out);
    const Document again = document_of({lines.begin(), lines.end()});
    EXPECT_TRUE(again.slide() == document.slide() && again.figure == document.figure) << words.out;
  }
  EXPECT_EQ(shell_line({"a", "$(b) it's", ""}), R"(a '$(b) it'\''s' '')");
}

TEST(CopyAsCommand, KeepsACheckThatItsLessonLacks) {
  Document document = document_of({"no-check"});
  document.scene.guarded = true;
  EXPECT_TRUE(document_of(arguments_for(document)).scene.guarded);
}

TEST(SceneFile, KeepsSizesThatAreStillOpen) {
  const Document document{{{.title = "a.cu", .source = "broken", .open_data = true, .open_block = true}}};
  EXPECT_TRUE(read_scene(scene_text(document), "").scene == document.scene);
}

TEST(History, UndoesAndRedoesAndForgetsTheBranchNotTaken) {
  const auto with_note = [](const char* note) { return Document{{.note = note}}; };
  History history;
  for (const char* note : {"a", "b", "b", "c"}) history.record(with_note(note));
  EXPECT_EQ(history.undo().value().note, "b");
  EXPECT_EQ(history.undo().value().note, "a");
  EXPECT_FALSE(history.undo());
  EXPECT_EQ(history.redo().value().note, "b");
  history.record(with_note("d"));
  EXPECT_FALSE(history.redo());
}

TEST(SceneFile, FormatThreeHoldsTheViews) {
  const Document document = read_scene(read_file(GRIDSCOPE_TESTS "/scene/samples/format-3.toml"), "");
  EXPECT_EQ(
      document.view,
      (View{
          .kind = ViewKind::steps, .access = 2, .request = 3, .step = 4, .one_warp = true, .card = CardChoice::a100}));
  EXPECT_EQ(read_scene(scene_text(document), ""), document);
  EXPECT_EQ(document_of(arguments_for(document)).view, document.view);
}

TEST(SceneFile, OfFormatFiveKeepsAnExerciseWithItsAttempt) {
  const Document document = read_scene_file(GRIDSCOPE_TESTS "/scene/samples/format-5-exercise.toml");
  const Exercise& exercise = *document.scene.exercise;
  EXPECT_EQ(exercise.budgets,
            (Costs{{Cost::loads, 4}, {Cost::sectors, 9}, {Cost::bank_conflicts, 0}, {Cost::divergent_warps, 1}}));
  EXPECT_EQ(exercise.sizes.back(), (Shape{{5, 5}, 2}));
  EXPECT_TRUE(exercise.past_grid && exercise.square && document.view.still);
  EXPECT_EQ(exercise.reference.data.size, (Dim3{4, 3}));
  EXPECT_EQ(plan_of(document.scene).program->name, "mine");
  EXPECT_EQ(plan_of(document.scene).launch->arrays.at(0).elements(), 4);
  EXPECT_EQ(read_scene(scene_text(document), ""), document);
}

TEST(SceneFile, OfFormatFiveKeepsASourceThatIsNotUtf8) {
  const Document document = read_scene(read_file(GRIDSCOPE_TESTS "/scene/samples/format-5.toml"), "");
  EXPECT_THAT(document.scene.source, ::testing::StartsWith("// caf\xE9 \xD6\xD0\xCE\xC4\n"));
  EXPECT_EQ(plan_of(document.scene).program->name, "twice");

  Document every_byte = document;
  for (int byte = 1; byte < 256; ++byte) every_byte.scene.source += static_cast<char>(byte);
  every_byte.lecture = {every_byte.slide()};
  const std::string text = scene_text(every_byte);
  EXPECT_THAT(text, ::testing::StartsWith("format = 5\n"));
  const Document read = read_scene(text, "");
  EXPECT_EQ(read.scene.source, every_byte.scene.source);
  EXPECT_EQ(read.lecture.at(0).scene.source, every_byte.scene.source);
  EXPECT_THAT(scene_text(load_document("vector")), ::testing::StartsWith("format = 4\n"));
}

}  // namespace
}  // namespace gridscope::testing
