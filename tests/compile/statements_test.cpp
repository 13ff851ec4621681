#include "app/source/statements.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace gridscope {
namespace {

using record::Access;
using ::testing::ElementsAre;

TEST(Subscripts, ThatAreUpdatedAreBothReadAndWritten) {
  for (const char* sign : {"+=", "|=", "^=", "<<=", ">>="}) {
    const std::string source = fmt::format("a[i] {} a[j] ^ 1;", sign);
    EXPECT_THAT(subscripts_in(source, {1, 1}, "a", Access::read), ElementsAre("a[j]", "a[i]")) << sign;
    EXPECT_THAT(subscripts_in(source, {1, 1}, "a", Access::write), ElementsAre("a[i]")) << sign;
  }
}

}  // namespace
}  // namespace gridscope
