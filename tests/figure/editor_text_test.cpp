#include <gmock/gmock.h>

#include "tests/support/pictures.hpp"
#include "tests/support/real_window.hpp"

namespace gridscope::testing {
namespace {

using EditorText = RealWindow;

TEST_F(EditorText, AClickFindsAHebrewLetterAndAPasteChangesNothingAroundIt) {
  if (!has_fonts_for("א")) GTEST_SKIP() << "This test needs a font for Hebrew.";
  // If this text were cleaned like a paste, it would lose its curly quotes and its U+0085.
  const std::string rest = "\n// \u0085\n__global__ void k(int* a) { *a = 1; }\n#if 0\n“x”\n#endif\n";
  const std::filesystem::path file = folder_.path() / "hebrew.cu";
  write_file(file, "//םםםםםםםםםםםםםםםםםםםם" + rest);
  open({file.string()});
  // The word is about 170 units wide, so a click near its left end is near its last letter.
  click(control("editor").origin() + Point{70, 16});
  set_clipboard("X");
  chord("ctrl", "v");
  const std::string source = text("source");
  EXPECT_THAT(source, ::testing::EndsWith(rest));
  const std::size_t letters_before = (source.find('X') - 2) / 2;
  EXPECT_GE(letters_before, 16U);
  EXPECT_LT(letters_before, 20U);
}

}  // namespace
}  // namespace gridscope::testing
