// What the README and the pages of docs/ show must work as it stands there.

#include <gmock/gmock.h>

#include <regex>

#include "app/base/words.hpp"
#include "tests/support/command.hpp"

namespace gridscope::testing {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> pages() {
  std::vector<fs::path> all = {GRIDSCOPE_TESTS "/../README.md"};
  for (const fs::path& file : fs::directory_iterator(GRIDSCOPE_TESTS "/../docs")) {
    if (file.extension() == ".md") all.push_back(file);
  }
  std::ranges::sort(all);
  return all;
}

std::vector<std::string> blocks_in(const fs::path& page, std::string_view language) {
  const std::string text = read_file(page);
  std::vector<std::string> blocks;
  bool inside = false;
  for (const std::string_view line : lines_of(text)) {
    if (line.starts_with("```")) {
      inside = line.substr(3) == language;
      if (inside) blocks.emplace_back();
    } else if (inside) {
      blocks.back() += fmt::format("{}\n", line);
    }
  }
  return blocks;
}

using Page = ::testing::TestWithParam<fs::path>;

TEST_P(Page, HasCommandsAndScenesThatWorkAndLinksThatLeadSomewhere) {
  const std::string text = read_file(GetParam());
  const std::regex link(R"(\]\(([^):# ]+)[)#])");
  for (std::sregex_iterator each(text.begin(), text.end(), link); each != std::sregex_iterator(); ++each)
    EXPECT_TRUE(fs::exists(GetParam().parent_path() / each->str(1))) << each->str(1);

  const ScratchFolder folder;
  for (const std::string& scene : blocks_in(GetParam(), "toml")) {
    write_file(folder.path() / "shown.toml", scene);
    EXPECT_EQ(gridscope({"check", (folder.path() / "shown.toml").string()}).status, 0) << scene;
  }

  // These build the tests that are running.
  const std::regex builds("(^|\n)(tests/run|tests/run-shipped|bench/run|cmake) .*");
  std::string commands;
  for (const std::string& block : blocks_in(GetParam(), "sh")) commands += std::regex_replace(block, builds, "");
  // Those in sentences and tables, unless they are only a command's name or have a placeholder. Packaging has a block.
  const std::regex quoted(R"(`((\./)?gridscope (?!export`|run`|run --scenes`|--package`)[^`A-Z]+)`)");
  for (std::sregex_iterator each(text.begin(), text.end(), quoted); each != std::sregex_iterator(); ++each)
    commands.insert(0, each->str(1) + '\n');
  if (trimmed(commands).empty()) return;
  if (!find_program("xvfb-run")) GTEST_SKIP() << "This needs xvfb-run.";
  const ProcessResult result = run_process(
      {"env", "--chdir", folder.path().string(), "--unset=WAYLAND_DISPLAY", std::string("CPACK=") + GRIDSCOPE_CPACK,
       "xvfb-run", "-a", "-n", std::to_string(400 + text.size() % 500), std::string(GRIDSCOPE_TESTS) + "/docs/run-page",
       gridscope_binary().parent_path().parent_path().string(), commands},
      "", std::chrono::seconds(280));
  EXPECT_EQ(result.status, 0) << result.err;
}

INSTANTIATE_TEST_SUITE_P(Manual, Page, ::testing::ValuesIn(pages()),
                         [](const auto& page) { return page.param.stem().string(); });

}  // namespace
}  // namespace gridscope::testing
