#include "app/compile/remedies.hpp"

#include <gmock/gmock.h>

#include "app/compile/missing_constants.hpp"
#include "app/compile/program_cache.hpp"
#include "app/source/pasted_text.hpp"

namespace gridscope::testing {
namespace {

std::optional<SourceRemedy> remedy_of(const std::string& source) {
  ProgramCache programs;
  try {
    programs.compile(source);
  } catch (const CompileError& error) {
    return remedy_for(source, "", error, programs, {});
  }
  ADD_FAILURE() << "This compiles as it is: " << source;
  return std::nullopt;
}

TEST(Remedies, LineNumbersOfEachStyleGoAndOtherNumbersStay) {
  const std::string bare = "void k() {\n  x = 1 +\n2 * y +\n0.5f;\n\n}\n";
  for (const char* numbered : {"01 void k() {\n02   x = 1 +\n2 * y +\n0.5f;\n03\n04 }",
                               " 9: void k() {\n10:   x = 1 +\n2 * y +\n0.5f;\n\n12: }\n",
                               "1.\tvoid k() {\n2.\t  x = 1 +\n2 * y +\n0.5f;\n3.\n4.\t}\n",
                               "1\nvoid k() {\n2\n  x = 1 +\n3\n2 * y +\n4\n0.5f;\n5\n\n6\n}\n"})
    EXPECT_EQ(without_line_numbers(numbered), bare) << numbered;
  EXPECT_EQ(without_line_numbers("1 a;\n2 b;\n3 c;\n1 d;\n2 e;"), "a;\nb;\nc;\nd;\ne;\n");
  EXPECT_EQ(without_line_numbers("1 a; // a long\ncomment\n2 b; // short\n}"),
            "a; // a long\n// comment\nb; // short\n}\n");
  EXPECT_EQ(without_line_numbers("int a[] = {\n1,\n2,\n3,\n};"), std::nullopt);
}

TEST(Remedies, ConstantsGetValuesByTheirNameAndUse) {
  ProgramCache programs;
  const auto value = [&](std::string_view name, std::string_view body) {
    return value_for_missing(name, *programs.parse(fmt::format("__global__ void k(float* a, int len) {{ {} }}", body)));
  };
  EXPECT_EQ(value("N", "int i = blockIdx.x; if (i < N) a[i] = 0;"), 1024);
  EXPECT_EQ(value("N", "a[blockIdx.y * 4 * N + blockIdx.x] = 0;"), 64);
  EXPECT_EQ(value("K", "for (int k = 0; k < K; ++k) a[k] = 0;"), 32);
  EXPECT_EQ(value("TILE", "__shared__ float tile[TILE][TILE]; a[0] = tile[0][0];"), 16);
  EXPECT_EQ(value("threadsPerBlock", "__shared__ float cache[threadsPerBlock];"), 256);
  EXPECT_EQ(value("TILE_Y", "__shared__ float s[TILE_Y][TILE_X];"), 16);
  EXPECT_EQ(value("OUT_TILE_DIM", "a[blockIdx.y * OUT_TILE_DIM - FILTER_RADIUS] = 0;"), 12);
  EXPECT_EQ(value("MASK_WIDTH", "a[MASK_WIDTH / 2] = 0;"), 5);

  EXPECT_EQ(value("idx", "a[idx] = 0;"), std::nullopt);
  EXPECT_EQ(value("LEN", "if (threadIdx.x < LEN) a[0] = 0;"), std::nullopt);
  EXPECT_EQ(value("TILE_WIDHT", "a[TILE_WIDTH] = a[TILE_WIDHT];"), std::nullopt);
  EXPECT_EQ(value("B", "a[0] = B[0];"), std::nullopt);
  EXPECT_EQ(value("MIN", "a[MIN(1, 2)] = 0;"), std::nullopt);
  EXPECT_EQ(value("PI", "if (a[0] < PI) a[0] = 0;"), std::nullopt);
  EXPECT_EQ(value("SIZE", "SIZE = 3; a[SIZE] = 0;"), std::nullopt);
}

TEST(Remedies, AreOfferedOnlyIfTheSourceThenCompiles) {
  const std::string start = "01 __global__ void k(float* a) {\n02   __shared__ float s[BLOCK_SIZE];\n";
  const SourceRemedy both = remedy_of(start + "03   if (blockIdx.x < N) a[0] = s[0];\n04 }").value();
  EXPECT_EQ(both.sentence, "The lines start with line numbers, and BLOCK_SIZE and N are not defined.");
  EXPECT_EQ(both.title, "Remove the line numbers, and define BLOCK_SIZE as 256 and N as 1024");
  EXPECT_THAT(both.source, ::testing::StartsWith("#define BLOCK_SIZE 256\n#define N 1024\n__global__ void k"));
  EXPECT_FALSE(remedy_of(start + "03   a[0] = s[0]\n04 }"));
  EXPECT_EQ(remedy_of("1: __global__ void a() {}\n2: __global__ void b() {}").value().title, "Remove the line numbers");
  EXPECT_FALSE(remedy_of("__global__ void k(int* a) { a[N] = 0; }\nint main() { const int N = 4; }"));
}

}  // namespace
}  // namespace gridscope::testing
