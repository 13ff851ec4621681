// Files as spreadsheets, cameras and NumPy write them give their numbers, or a message that names the cause.

#include <gmock/gmock.h>

#include "app/data/data_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/errors.hpp"

namespace gridscope::testing {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Dataset read_as(const std::string& name, std::string_view bytes) {
  const ScratchFolder folder;
  write_file(folder.path() / name, bytes);
  const Dataset data = *read_data_file(folder.path() / name).dataset;
  EXPECT_EQ(carried_dataset(data.file).dataset->values, data.values);
  return data;
}

std::vector<double> numbers_of(const Dataset& data) {
  std::vector<double> numbers(data.numbers());
  for (Count i = 0; i < data.numbers(); ++i) numbers[i] = data.value(i);
  return numbers;
}

std::string refusal_of(const std::string& name, std::string_view bytes) {
  return complaint_of([&] { read_as(name, bytes); });
}

TEST(CsvFiles, GiveTheSameTableHoweverTheyWereSaved) {
  for (const char* text :
       {"1,2.5,-3\n4,5,6\n", "1,2.5,-3\r\n4,5,6", "1,2.5,-3\r4,5,6\r", "\357\273\2771,2.5,-3\n4,5,6\n\n\n",
        "a,b,c\n1,2.5,-3\n4,5,6\n", "\"a, b\",\"c\",\"d \"\"e\"\"\"\n\"1\",\"2.5\",\"-3\"\n4,5,6\n",
        "1;2,5;-3\n4;5;6\n", "sep=;\nGr\366\337e;b;c\n1;2,5;-3\n4;5;6\n;;\n", "1\t2,5\t-3\n4\t5\t6\n",
        "1,\"2,5\",-3\n4,5,6\n", "# saved\n 1.0e+00  2.5e0 -3\n4 +5 6\n", "1, 2.5, −3,,\n4, 5, 6,,\n",
        ",0,1,2\n0,1,2.5,-3\n1,4,5,6\n", "name,a,b,c\nx,1,2.5,-3\ny,4,5,6\n"}) {
    const Dataset data = read_as("table.csv", text);
    EXPECT_EQ(data.shape, (Shape{{3, 2}, 2})) << text;
    EXPECT_THAT(numbers_of(data), ElementsAre(1, 2.5, -3, 4, 5, 6)) << text;
  }
  for (const char* text : {"7,8,9", "7\n8\n9\n", "value\n7\n8\n9\n"})
    EXPECT_EQ(read_as("v.csv", text).shape, Shape{{3}}) << text;
  EXPECT_EQ(read_as("v.csv", "9007199254740993").bits(0), 9007199254740993U);
}

TEST(CsvFiles, ThatAreDamagedOrAmbiguousAreRefusedWithTheCause) {
  EXPECT_THAT(refusal_of("t.csv", "1,2\n3\n4,5"), HasSubstr("Line 2 has 1 cell, and line 1 has 2"));
  EXPECT_THAT(refusal_of("t.csv", "1,x,3\n4,5,6"), HasSubstr("Line 1, column 2 needs a number, and has 'x'"));
  EXPECT_THAT(refusal_of("t.csv", "1,2,3\n4,,6"), HasSubstr("Line 2, column 2 needs a number, and has nothing"));
  EXPECT_THAT(refusal_of("t.csv", "\"1,000\",2\n3,4"), HasSubstr("may group digits"));
  EXPECT_THAT(refusal_of("t.csv", "1.000;2,5\n3;4"), HasSubstr("may group digits"));
  EXPECT_THAT(refusal_of("t.csv", "value\n1,5\n2,5"), HasSubstr("more cells than the header"));
  EXPECT_THAT(refusal_of("t.csv",
                         "\xff\xfe"
                         "1\0,\0"s),
              HasSubstr("UTF-16"));
  EXPECT_THAT(refusal_of("t.csv", "a,b\n"), HasSubstr("no numbers"));
  EXPECT_THAT(refusal_of("t.xlsx", "PK"), HasSubstr("must end in"));
}

TEST(NpyFiles, AreReadInAnyOrderOfAxesAndBytes) {
  for (const std::string& file :
       {npy_file("|u1", false, "2, 3", "\1\2\3\4\5\6"), npy_file("|i1", true, "2, 3", "\1\4\2\5\3\6"),
        npy_file(">i2", false, "2, 3", "\0\1\0\2\0\3\0\4\0\5\0\6"s),
        npy_file("<f2", false, "2, 3", "\0\x3c\0\x40\0\x42\0\x44\0\x45\0\x46"s)}) {
    const Dataset data = read_as("a.npy", file);
    EXPECT_EQ(data.shape, (Shape{{3, 2}, 2}));
    EXPECT_THAT(numbers_of(data), ElementsAre(1, 2, 3, 4, 5, 6));
  }
  EXPECT_THAT(refusal_of("a.npy", npy_file("<f4", false, "9,", "1234")), HasSubstr("ends too soon"));
  EXPECT_THAT(refusal_of("a.npy", npy_file("<c8", false, "1,", "12345678")), HasSubstr("<c8"));
  EXPECT_THAT(refusal_of("a.npy", npy_file("|O", false, "1,", "pickle")), HasSubstr("other than plain numbers"));
  EXPECT_THAT(refusal_of("a.npy", npy_file("|u1", false, "1, 1, 1, 1", "1")), HasSubstr("4 axes"));
  EXPECT_THAT(refusal_of("a.npy", npy_file("|u1", false, "4294967296, 4294967296", "")), HasSubstr("limit"));
  EXPECT_THAT(refusal_of("a.npy", npy_file("<f8", false, "99999999999999,", "")), HasSubstr("limit"));
}

TEST(ImageFiles, MayBeGreyHaveAPaletteAlphaOrSixteenBits) {
  EXPECT_THAT(numbers_of(read_as("a.png", png_file({2, 1, 1, 0}, {"\x40"}))), ElementsAre(0, 255));
  EXPECT_THAT(numbers_of(read_as("a.png", png_file({2, 1, 16, 0}, {"\1\2\xff\xff"}))), ElementsAre(258, 65535));
  EXPECT_THAT(numbers_of(read_as("a.png", png_file({1, 1, 8, 6}, {"\1\2\3\4"}))), ElementsAre(1, 2, 3, 4));
  const std::string palette = png_chunk("PLTE", "\1\2\3\4\5\6") + png_chunk("tRNS", "\x09");
  const Dataset indexed = read_as("wrong ending.jpg", png_file({2, 1, 8, 3}, {"\1\0"s}, palette));
  EXPECT_EQ(indexed.channels, 4);
  EXPECT_THAT(numbers_of(indexed), ElementsAre(4, 5, 6, 255, 1, 2, 3, 9));
}

TEST(ImageFiles, AreTurnedUprightAndLoseTheirMetadata) {
  // These are the upright pixels of a stored 1 2 3 above 4 5 6, as the EXIF standard places the first row and column.
  const std::array<std::vector<double>, 8> upright = {{{1, 2, 3, 4, 5, 6},
                                                       {3, 2, 1, 6, 5, 4},
                                                       {6, 5, 4, 3, 2, 1},
                                                       {4, 5, 6, 1, 2, 3},
                                                       {1, 4, 2, 5, 3, 6},
                                                       {4, 1, 5, 2, 6, 3},
                                                       {6, 3, 5, 2, 4, 1},
                                                       {3, 6, 2, 5, 1, 4}}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::vector<double>& expected = upright[orientation - 1];
    const Dataset png =
        read_as("a.png", png_file({3, 2, 8, 0}, {"\1\2\3", "\4\5\6"}, png_chunk("eXIf", exif_block(orientation))));
    EXPECT_EQ(numbers_of(png), expected) << orientation;
    const Dataset jpeg = read_as("a.JPG", jpeg_file(orientation));
    const Dim3 size = jpeg.shape.size;
    EXPECT_EQ(size.x, orientation < 5 ? 32 : 16);
    const Dim3 corner = png.shape.size.position(std::ranges::find(expected, 1) - expected.begin());
    EXPECT_GT(jpeg.value(3 * size.number({corner.x > 0 ? size.x - 1 : 0, corner.y > 0 ? size.y - 1 : 0, 0})), 250)
        << orientation;
    EXPECT_EQ((png.file + jpeg.file).find("my home"), std::string::npos);
  }
}

TEST(ImageFiles, ThatAreDamagedOrTooLargeAreRefused) {
  const std::string png = png_file({3, 2, 8, 0}, {"\1\2\3", "\4\5\6"});
  const std::string jpeg = jpeg_file(1);
  for (std::size_t size = 0; size < png.size(); size += 3)
    EXPECT_THAT(refusal_of("a.png", png.substr(0, size)), HasSubstr("damaged")) << size;
  for (std::size_t size = 0; size < jpeg.size(); size += 23)
    EXPECT_THAT(refusal_of("a.jpg", jpeg.substr(0, size)), HasSubstr("damaged")) << size;
  EXPECT_THAT(refusal_of("a.png", png_file({100'000, 100'000, 8, 2}, {})),
              HasSubstr("100,000 × 100,000 pixels, and the limit is 16,777,216"));
  EXPECT_THAT(refusal_of("a.csv", std::string(33 << 20, '1')), HasSubstr("larger than 32 MiB"));
}

}  // namespace
}  // namespace gridscope::testing
