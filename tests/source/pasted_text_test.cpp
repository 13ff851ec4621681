#include "app/source/pasted_text.hpp"

#include <gmock/gmock.h>

namespace gridscope::testing {
namespace {

std::string cleaned(std::string_view text) {
  const Cleaned once = cleaned_source(text);
  const Cleaned twice = cleaned_source(once.text);
  EXPECT_EQ(twice.text, once.text);
  EXPECT_EQ(twice.note, "");
  return once.text;
}

TEST(PastedText, TypographyBecomesCode) {
  EXPECT_EQ(cleaned("ﬂoat\u00A0x\u200B = a – b − c × d ∗ e;"), "float x = a - b - c * d * e;");
  EXPECT_EQ(cleaned("for (; i ≥ 0 && j ≤ n && k ≠ ‘a’; i–) thread\u00ADIdx;"),
            "for (; i >= 0 && j <= n && k != 'a'; i--) threadIdx;");
  EXPECT_EQ(cleaned("for (i = –n; i; –i) { a; ––b; }"), "for (i = -n; i; --i) { a; --b; }");
}

TEST(PastedText, CurlyQuotesMakeAStringEvenAroundSlashesOrOnOneSide) {
  EXPECT_EQ(cleaned("printf(“a // b”); x – 1;"), "printf(\"a // b\"); x - 1;");
  EXPECT_EQ(cleaned("printf(\"a”);\ny – 1;"), "printf(\"a\");\ny - 1;");
}

TEST(PastedText, CommentsAndStringsStayAsTheyAre) {
  const std::string text = "// “a” – b\n/* ≤\n× */ f(\"–\\\"ﬂ\", R\"(\n“–”)\"); // \\\n ≥";
  EXPECT_EQ(cleaned(text), text);
}

TEST(PastedText, EveryLineEndIsOneLineFeedAndNeedsNoNote) {
  const Cleaned result = cleaned_source("\uFEFFa\r\nb\rc // d\ve\u2028");
  EXPECT_EQ(result.text, "a\nb\nc // d\ne\n");
  EXPECT_EQ(result.note, "");
}

TEST(PastedText, TheNoteSaysWhatAndWhere) {
  EXPECT_EQ(cleaned_source("a\n“b”\nc – d").note, "Replaced curly quotes and dashes on lines 2 and 3.");
  EXPECT_EQ(cleaned_source("×\n×\n×\n×\n×\n×\n×").note,
            "Replaced mathematical signs on lines 1, 2, 3, 4, 5 and 2 more.");
}

}  // namespace
}  // namespace gridscope::testing
