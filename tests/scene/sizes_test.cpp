#include "app/scene/sizes.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Sizes, AreReadAsPeopleTypeThem) {
  for (const char* text :
       {"16,8", "16x8", "16X8", "16×8", "16 × 8", "(16, 8)", "dim3(16,8)", " 16 , 8 ", "1<<4,8", "1.6e1,8"}) {
    EXPECT_EQ(parse_shape(text), (Shape{{16, 8}, 2})) << text;
  }
  for (const char* text : {"1000", "1'000", "1e3", "125<<3", "(1000)"})
    EXPECT_EQ(parse_shape(text), (Shape{{1000}, 1})) << text;
  EXPECT_EQ(parse_shape("8,1,1").rank, 3);
  EXPECT_EQ(parse_shape("0×8"), (Shape{{0, 8}, 2}));
}

TEST(Sizes, AFieldTakesThousands) {
  EXPECT_EQ(parse_count("1,000"), 1000);
  EXPECT_EQ(parse_count(" 12 345 678 "), 12'345'678);
  EXPECT_THAT(complaint_of([] { parse_count("1,00"); }), HasSubstr("not a whole number"));
}

TEST(Sizes, AMistakeNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1,000", "leading zero"},   {"16,", "missing"},        {"", "missing"},
      {"1,2,3,4", "4 dimensions"}, {"-5", "negative"},        {"1.000", "not a whole"},
      {"1e-2", "not a whole"},     {"1<<63", "not a whole"},  {"1e30", "too large"},
      {"16x", "missing"},          {"(16,16", "not a whole"}, {std::string(5000, '1'), "1,000 characters"}};
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(complaint_of([&] { parse_shape(text); }), HasSubstr(cause)) << text;
}

TEST(Sizes, AGridSplitsOnlyOutsideBrackets) {
  EXPECT_THAT(parse_grid("(n+255)/256").expressions, ElementsAre("(n+255)/256", "", ""));
  EXPECT_THAT(parse_grid("(n-1)/(256)").expressions, ElementsAre("(n-1)/(256)", "", ""));
  EXPECT_THAT(parse_grid("dim3(max(nx, 2), ny/block.x)").expressions, ElementsAre("max(nx, 2)", "ny/block.x", ""));
}

}  // namespace
}  // namespace gridscope::testing
