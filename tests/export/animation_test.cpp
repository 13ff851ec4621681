#include <gif_lib.h>
#include <gmock/gmock.h>

#include <set>

#include "app/draw/theme.hpp"
#include "app/export/carried_scene.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;

/// Returns how many pixels of each frame have exactly this colour.
std::vector<Count> pixels_in_frames(const std::filesystem::path& file, const Colour& colour) {
  GifFileType* gif = DGifOpenFileName(file.c_str(), nullptr);
  if (gif == nullptr || DGifSlurp(gif) != GIF_OK) return {};
  std::vector<Count> counts;
  for (const SavedImage& frame : std::span(gif->SavedImages, gif->ImageCount)) {
    counts.push_back(
        std::ranges::count_if(std::span(frame.RasterBits, Count{gif->SWidth} * gif->SHeight), [&](GifByteType index) {
          const auto [red, green, blue] = frame.ImageDesc.ColorMap->Colors[index];
          return red == colour.red() && green == colour.green() && blue == colour.blue();
        }));
  }
  DGifCloseFile(gif, nullptr);
  return counts;
}

TEST(Animations, AGifHasAFrameForEachStageSizeOrPhase) {
  const ScratchFolder folder;
  const std::string file = (folder.path() / "a.gif").string();
  const auto filtered_pixels = [&](std::vector<std::string> options) {
    options.insert(options.begin(), "export");
    options.insert(options.end(), {"--no-legend", "-o", file});
    EXPECT_EQ(gridscope(options).err, "");
    std::string shown;
    for (const Count pixels : pixels_in_frames(file, light_theme.filtered.pale)) shown += pixels > 50 ? 'x' : '-';
    return shown;
  };
  EXPECT_EQ(filtered_pixels({"vector", "--n", "10", "--block", "4", "--animate", "build-up"}), "----xx");
  EXPECT_EQ(filtered_pixels({"vector", "--n", "2", "--block", "2", "--animate", "sweep"}), "-x-x-x-");
  // Block (0, 0) of a 10 × 10 product has ghost cells, which look as filtered threads do, only in its last phase.
  EXPECT_EQ(filtered_pixels({"tiled-matmul", "--n", "10,10", "--thread", "0", "--animate", "phases"}), "--x");
  EXPECT_EQ(filtered_pixels({"vector", "--n", "10", "--block", "4"}), "x");
  EXPECT_THAT(gridscope({"export", "vector", "--animate", "steps", "-o", file + ".png"}).err,
              HasSubstr("needs a .gif"));
}

TEST(Animations, NumberedFilesFollowTheClickerAndCarryTheirScenes) {
  const ScratchFolder folder;
  write_file(folder.path() / "talk.toml", R"(format = 5
step = [{launch.n = 10, view.stage = "check"}, {launch.n = 20, view.question = "filtered"}, {launch.n = 30, view = {stage = "data", still = true}}])");
  ASSERT_EQ(
      gridscope({"export", (folder.path() / "talk.toml").string(), "-o", (folder.path() / "%-%02d.svg").string()}).err,
      "");
  std::vector<std::string> frames;
  for (const auto& file : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder.path()), {})) {
    if (file.extension() != ".svg") continue;
    const Document frame = open_document(file);
    frames.push_back(fmt::format("{} {} {}{}", file.stem().string(), frame.scene.data.size.x,
                                 stage_names[static_cast<std::size_t>(frame.view.stage)],
                                 frame.view.question == Question::none ? "" : "?"));
  }
  EXPECT_THAT(frames, ::testing::ElementsAre("talk-01 10 check", "talk-02 10 arrows", "talk-03 20 arrows?",
                                             "talk-04 20 arrows", "talk-05 30 data"));
}

TEST(Animations, EveryShippedLectureExportsWhole) {
  const ScratchFolder folder;
  for (const std::string_view name : lecture_names) {
    const ProcessResult result =
        gridscope({"export", std::string(name), "--caption", "-o", (folder.path() / "%02d.svg").string()});
    EXPECT_EQ(result.err, "") << name;
    // A question about a number that is not in the picture would have no question mark.
    const auto asks_number = [](const Slide& step) { return step.view.question == Question::number; };
    if (std::ranges::any_of(load_document(name).lecture, asks_number)) EXPECT_THAT(result.out, HasSubstr(" ?")) << name;
  }
}

}  // namespace
}  // namespace gridscope::testing
