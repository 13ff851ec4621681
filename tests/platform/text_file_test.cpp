#include "app/platform/text_file.hpp"

#include <gmock/gmock.h>

#include "app/platform/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/errors.hpp"

namespace gridscope::testing {
namespace {

using namespace std::string_view_literals;
using ::testing::HasSubstr;

std::string text_in(std::string_view bytes) {
  const ScratchFolder folder;
  write_file(folder.path() / "a.cu", bytes);
  return read_text_file(folder.path() / "a.cu");
}

std::string complaint_about(std::string_view bytes) {
  return complaint_of([&] { text_in(bytes); });
}

TEST(TextFile, LosesItsByteOrderMarkAndCarriageReturns) {
  EXPECT_EQ(text_in("\uFEFFé\r\nb\r\n"), "é\nb\n");
  EXPECT_EQ(text_in(""), "");
}

TEST(TextFile, KeepsTheBytesOfAnotherEncoding) { EXPECT_EQ(text_in("a\r\n// caf\xE9\r\n"), "a\n// caf\xE9\n"); }

TEST(TextFile, InUtf16IsRefusedWithTheCause) {
  EXPECT_THAT(complaint_about("\xFF\xFEi\0n\0"sv), HasSubstr("line 1 has a NUL byte, so the file is UTF-16"));
  EXPECT_THAT(complaint_about("a\ni\0n\0"sv), HasSubstr("line 2 has a NUL byte"));
}

TEST(TextFile, MustBeAFileOfAtMostOneMebibyte) {
  EXPECT_EQ(text_in(std::string(1 << 20, 'a')).size(), 1U << 20);
  EXPECT_THAT(complaint_about(std::string((1 << 20) + 1, 'a')), HasSubstr("larger than 1 MiB"));
  const ScratchFolder folder;
  EXPECT_THAT(complaint_of([&] { read_text_file(folder.path()); }), HasSubstr("directory"));
  EXPECT_THAT(complaint_of([&] { read_text_file(folder.path() / "none.cu"); }), HasSubstr("No such file"));
}

}  // namespace
}  // namespace gridscope::testing
