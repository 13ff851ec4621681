#include "app/source/statements.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/compile/parse_source.hpp"
#include "app/source/statement_edits.hpp"

namespace gridscope {
namespace {

using record::Access;
using ::testing::ElementsAre;

TEST(Subscripts, ThatAreUpdatedAreBothReadAndWritten) {
  for (const char* sign : {"+=", "|=", "^=", "<<=", ">>="}) {
    const Syntax source = *parse_source(fmt::format("void f(int* a, int i, int j) {{ a[i] {} a[j] ^ 1; }}", sign));
    EXPECT_THAT(subscripts_in(source, {1, 1}, "a", Access::read), ElementsAre("a[j]", "a[i]")) << sign;
    EXPECT_THAT(subscripts_in(source, {1, 1}, "a", Access::write), ElementsAre("a[i]")) << sign;
  }
}

TEST(Subscripts, AreNotInCommentsOrStringsAndKeepTheirMembers) {
  const Syntax source = *parse_source(
      "__global__ void k(float2* a, int i) {\n"
      "  a[ /* a[9] */ i].x = a[i + 1].y + sizeof \"a[8]\"; // a[7]\n"
      "  atomicAdd(&a[2].x, a[3].x);\n}");
  EXPECT_THAT(subscripts_in(source, {2, 2}, "a", Access::write), ElementsAre("a[ i].x"));
  EXPECT_THAT(subscripts_in(source, {2, 3}, "a", Access::read), ElementsAre("a[i + 1].y", "a[3].x"));
  EXPECT_THAT(subscripts_in(source, {2, 3}, "a", Access::atomic), ElementsAre("a[2].x"));
}

TEST(Subscripts, AreFoundAmongNamesFromHeaders) {
  const Syntax source =
      *parse_source("__global__ void k(real* a) {\n  real v = a[threadIdx.x * STRIDE] + helper(a[0]);\n}");
  EXPECT_THAT(subscripts_in(source, {2, 2}, "a", Access::read), ElementsAre("a[threadIdx.x * STRIDE]", "a[0]"));
}

TEST(BoundaryCheck, IsRemovedHoweverItIsLaidOut) {
  const auto without = [](const std::string& body) {
    const std::string head = "__global__ void k(int* p, int i, int n) {\n";
    return without_check(*parse_source(head + body + "}"), "i < n").value_or(head + "none}").substr(head.size());
  };
  EXPECT_EQ(without("  if (i < n) {\n    p[i] = 1;\n  }\n"), "  p[i] = 1;\n}");
  EXPECT_EQ(without("  if(i<n)\n  {\n\t\t\tp[i] = 1;\n  }\n"), "\t\tp[i] = 1;\n}");
  EXPECT_EQ(without("  if (i < n) { // in }\n    p[i] = 1;\n  }\n"), "   // in }\n  p[i] = 1;\n}");
  EXPECT_EQ(without("  if (i < n) return;\n  p[i] = 1;\n"), "  p[i] = 1;\n}");
  EXPECT_EQ(without("  // if (i < n) return;\n"), "none}");
  EXPECT_EQ(without("  if (i < n) { p[i] = 1; } else { p[0] = 0; }\n"), "none}");
}

}  // namespace
}  // namespace gridscope
