#include <gmock/gmock.h>

#include "app/export/carried_scene.hpp"
#include "app/pipeline/live/live_page.hpp"
#include "app/platform/files.hpp"
#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class WindowFiles : public RealWindow {
 protected:
  std::string path(const std::string& name) const { return (folder_.path() / name).string(); }
  /// The typed path starts out selected.
  void answer(const std::string& name) {
    type(path(name));
    key("Return");
  }
};

TEST_F(WindowFiles, EachChangeCanBeUndoneAndUnsavedWorkSurvivesAKill) {
  open({}, "1024x768");
  key("2");
  key("b");
  key("Right");
  EXPECT_EQ(state()["data"][0], 8);
  restart({});
  EXPECT_EQ(state()["data"][0], 8);
  EXPECT_THAT(text("headline"), HasSubstr("unchecked"));

  key("b");
  key("Left");
  chord("ctrl", "z");
  EXPECT_EQ(state()["data"][0], 8);
  chord("ctrl", "z");
  EXPECT_THAT(text("headline"), HasSubstr("unchecked"));
  chord("ctrl", "y");
  EXPECT_THAT(text("headline"), HasSubstr("filtered by"));
}

TEST_F(WindowFiles, WorkThatCannotBeKeptIsMentionedAndCanStillBeSaved) {
  write_file(path("gridscope"), "A file, where the folder for unsaved work would be.");
  open({"--n", "77"}, "1024x768");
  key("Right");
  EXPECT_THAT(text("notice"), HasSubstr("Cannot write " + path("gridscope")));
  chord("ctrl", "s");
  answer("mine");
  EXPECT_EQ(open_document(path("mine.toml")).scene.data.size.x, 78);

  std::filesystem::remove(path("gridscope"));
  key("Right");
  restart({});
  EXPECT_EQ(state()["data"][0], 79);
}

TEST_F(WindowFiles, UndoingAnOpeningGoesBackToTheFileAsWell) {
  const std::string second = "format = 4\nlaunch.n = 22";
  write_file(path("first.toml"), "format = 4\nlaunch.n = 11");
  write_file(path("second.toml"), second);
  open({path("first.toml")}, "1024x768");
  chord("ctrl", "o");
  answer("second.toml");
  chord("ctrl", "z");
  key("Right");
  chord("ctrl", "s");
  EXPECT_EQ(open_document(path("first.toml")).scene.data.size.x, 12);
  EXPECT_EQ(read_file(path("second.toml")), second);
}

TEST_F(WindowFiles, APastedKernelIsNotSavedOverTheSceneThatWasOpen) {
  const std::string scene = "format = 4\nlaunch.n = 11";
  write_file(path("first.toml"), scene);
  open({path("first.toml")});
  set_clipboard("__global__ void mine(int* a) { a[threadIdx.x] = 1; }");
  click("editor");
  chord("ctrl", "a");
  chord("ctrl", "v");
  chord("ctrl", "s");
  EXPECT_EQ(text("kernel"), "mine");
  EXPECT_EQ(read_file(path("first.toml")), scene);
}

TEST_F(WindowFiles, ASourceIsNoLongerFollowedOnceASceneIsOpened) {
  write_file(path("mine.cu"), "__global__ void mine(int* a) { *a = 1; }");
  write_file(path("scene.toml"), "format = 4\nlaunch.n = 11");
  open({path("mine.cu")}, "1024x768");
  EXPECT_EQ(text("source_file"), path("mine.cu"));
  chord("ctrl", "o");
  answer("scene.toml");
  write_file(path("mine.cu"), "__global__ void changed(int* a) { *a = 2; }");
  settle();
  EXPECT_EQ(text("source_file"), "");
  EXPECT_EQ(text("kernel"), "vecAdd");
}

TEST_F(WindowFiles, GoesOnAfterBeingHiddenOrSqueezed) {
  paint_every_frame();
  open({}, "1024x768");
  const std::string headline = text("headline");
  send({"search", "--name", "gridscope", "windowsize", "1", "1"});
  send({"search", "--name", "gridscope", "windowunmap", "--sync"});
  send({"search", "--name", "gridscope", "windowmap", "--sync", "windowsize", "1024", "768"});
  EXPECT_EQ(text("headline"), headline);
  EXPECT_GT(screenshot().share({0, 0, 1024, 768}, light_theme.paper), 0.3);
}

TEST_F(WindowFiles, SavesOpensAndSaysWhatWentWrong) {
  open({"--n", "77", "--block", "8"}, "1024x768");
  write_file(path("mine.toml"), "precious");
  chord("ctrl", "s");
  answer("mine");
  EXPECT_THAT(text("notice"), HasSubstr("exists"));
  EXPECT_EQ(read_file(path("mine.toml")), "precious");
  key("Return");
  EXPECT_EQ(open_document(path("mine.toml")).scene.data.size.x, 77);

  key("3");
  write_file(path("bad.toml"), "format = 1\nlaunch.blok = 2");
  chord("ctrl", "o");
  answer("bad.toml");
  EXPECT_THAT(text("notice"), HasSubstr("line 2: launch.blok"));
  EXPECT_EQ(text("lesson"), "volume");
  click("file");
  click("file.10");
  EXPECT_EQ(state()["data"][0], 77);
}

TEST_F(WindowFiles, ExportsTheSameLivePageAsTheCommand) {
  if (page_runtime_is_unbuilt()) GTEST_SKIP() << "This needs the live page's runtime, which tests/run builds.";
  open({"fill"});
  for (const char* control : {"export", "Format.HTML", "save_figure"}) click(control);
  answer("page");
  EXPECT_THAT(text("notice"), StartsWith("Exported"));
  EXPECT_EQ(gridscope({"export", "fill", "-o", path("same.html")}).status, 0);
  EXPECT_TRUE(read_file(path("page.html")) == read_file(path("same.html")));
}

TEST_F(WindowFiles, PreviewsExportsAndCopies) {
  open({"image"});
  click("export");
  click("Theme.dark");
  click("Format.SVG");
  EXPECT_GT(screenshot().share(control("preview"), dark_theme.paper), 0.4);
  click("save_figure");
  answer("figure");
  EXPECT_THAT(text("notice"), StartsWith("Exported"));
  EXPECT_EQ(gridscope({"export", "image", "--theme", "dark", "-o", path("same.svg")}).status, 0);
  EXPECT_TRUE(read_file(path("figure.svg")) == read_file(path("same.svg")));

  click("copy_command");
  EXPECT_EQ(clipboard("UTF8_STRING"), "gridscope export image --n 7,6 --block 4,4 --theme dark -o image.svg");
  key("c");
  write_file(path("pasted.png"), clipboard("image/png"));
  EXPECT_EQ(open_document(path("pasted.png")).figure.theme, ThemeName::dark);
}

TEST_F(WindowFiles, PastesNothingWhileItsOwnPictureIsOnTheClipboardAndTextAfterwards) {
  open({}, "1024x768");
  key("c");
  key("n");
  chord("ctrl", "v");
  set_clipboard("pasted");
  chord("ctrl", "v");
  key("Return");
  chord("ctrl", "s");
  answer("noted");
  EXPECT_EQ(open_document(path("noted.toml")).note, "pasted");
}

}  // namespace
}  // namespace gridscope::testing
