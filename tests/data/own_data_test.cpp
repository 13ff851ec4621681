// The user's own data goes into a launch, travels in its scene, and comes out again.

#include <gmock/gmock.h>

#include "app/data/data_file.hpp"
#include "app/export/carried_scene.hpp"
#include "app/scene/files/scene_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"

namespace gridscope::testing {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class OwnData : public ::testing::Test {
 protected:
  std::string file(const std::string& name, std::string_view bytes) const {
    write_file(path(name), bytes);
    return path(name);
  }
  std::string path(const std::string& name) const { return (folder_.path() / name).string(); }
  /// Returns what `check` saves of an array as CSV, or its complaint.
  std::string saved(std::vector<std::string> options, const std::string& array) const {
    options.insert(options.begin(), "check");
    options.insert(options.end(), {"--save", array + "=" + path("saved.csv")});
    const ProcessResult result = gridscope(options);
    return result.status == 0 ? read_file(path("saved.csv")) : result.out + result.err;
  }
  /// The kernel copies `each` elements of a type for each pixel.
  std::string copier(std::string_view type, int each) const {
    return file("copy.cu", fmt::format(R"(__global__ void copy(const {0}* in, {0}* out, int width, int height) {{
      int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x < width && y < height)
        for (int c = 0; c < {1}; ++c) out[(y * width + x) * {1} + c] = in[(y * width + x) * {1} + c];
    }})",
                                       type, each));
  }

  ScratchFolder folder_;
};

TEST_F(OwnData, SetsTheSizeOfItsArrayAndOfTheData) {
  EXPECT_EQ(saved({"vector", "--fill", "A=list:3, 1,4", "--fill", "B=list:0.5,2,-4"}, "C"), "3.5\n3\n0\n");
  EXPECT_EQ(saved({"histogram", "--fill", "text=text:a zebra"}, "bins"), "3\n1\n0\n0\n1\n0\n1\n");
  EXPECT_EQ(saved({"image", "--fill", "P=file:" + file("p.csv", "a;b;c\n1;2;3\n4;5;6,5\n")}, "P"), "2,4,6\n8,10,13\n");
  EXPECT_THAT(saved({"vector", "--n", "4", "--fill", "A=list:3,1,4"}, "C"), HasSubstr("illegal-access"));
  EXPECT_EQ(saved({"vector", "--n", "3", "--fill", "A=list:3,1", "--array", "A=3", "--fill", "B=zero"}, "C"),
            "3\n1\n3\n");
}

TEST_F(OwnData, AnImageGetsTheChannelsAndTheRangeOfItsArray) {
  // One pixel is red, and the other is blue but wholly transparent.
  const std::string fill = "in=file:" + file("a.png", png_file({2, 1, 8, 6}, {"\xff\0\0\xff\0\0\xff\0"s}));
  EXPECT_EQ(saved({copier("unsigned char", 3), "--fill", fill}, "out"), "255,0,0,255,255,255\n");
  EXPECT_EQ(saved({copier("unsigned char", 1), "--fill", fill}, "out"), "76,255\n");
  EXPECT_EQ(saved({copier("uchar4", 1), "--fill", fill}, "out"), "255,0,0,255,0,0,255,0\n");
  EXPECT_EQ(saved({copier("float", 3), "--fill", fill}, "out"), "1,0,0,1,1,1\n");
  const std::string deep = "in=file:" + file("b.png", png_file({2, 1, 16, 0}, {"\1\2\x80\x80"}));
  EXPECT_EQ(saved({copier("unsigned short", 1), "--fill", deep}, "out"), "258,32896\n");
  EXPECT_EQ(saved({copier("unsigned char", 1), "--fill", deep}, "out"), "1,128\n");
}

TEST_F(OwnData, ComesBackUnchangedAsPngOrNpy) {
  const std::string image = file("a.png", png_file({2, 2, 8, 2}, {"\1\2\3\4\5\6", "abcdef"}));
  ASSERT_EQ(gridscope({"check", copier("unsigned char", 3), "--fill", "in=file:" + image, "--save",
                       "out=" + path("b.png"), "--save", "out=" + path("b.npy")})
                .status,
            0);
  EXPECT_EQ(read_data_file(path("b.png")).dataset->values, read_data_file(image).dataset->values);
  EXPECT_THAT(read_file(path("b.npy")),
              ::testing::AllOf(HasSubstr("'|u1'"), HasSubstr("(2, 2, 3"), ::testing::EndsWith("\1\2\3\4\5\6abcdef")));
}

TEST_F(OwnData, ThatDoesNotFitIsRefusedWithTheCause) {
  EXPECT_THAT(saved({"matrix-product", "--fill", "A=list:1,2.5,3,4"}, "C"),
              HasSubstr("A has the type int, which cannot hold 2.5. That is value 2"));
  EXPECT_THAT(saved({"histogram", "--fill", "text=list:97,300"}, "bins"), HasSubstr("cannot hold 300"));
  EXPECT_THAT(saved({"vector", "--fill", "A=list:1e300"}, "C"), HasSubstr("cannot hold 1e+300"));
  EXPECT_THAT(saved({"vector", "--fill", "A=list:1,two"}, "C"), HasSubstr("'two' is not a number"));
  EXPECT_THAT(saved({"tiled-convolution", "--fill", "F=list:1,2"}, "out"),
              HasSubstr("F is declared with 9 numbers, and its data has 2"));
  EXPECT_THAT(saved({"vector"}, "D"), HasSubstr("called 'D'"));
  EXPECT_THAT(gridscope({"check", "vector", "--save", "C=" + path("c.png")}).err, HasSubstr("rows and columns"));
}

TEST_F(OwnData, TravelsOnceInASceneWithoutItsFolder) {
  Document document = document_of({"blur", "--fill", "in=file:" + file("mine.jpg", jpeg_file(6))});
  document.scene = plan_of(document.scene).scene;
  EXPECT_EQ(document.scene.data.size, (Dim3{16, 32}));
  const std::size_t alone = scene_text(document).size();
  document.lecture.assign(2, document.slide());
  const std::string text = scene_text(document);
  std::filesystem::remove(path("mine.jpg"));
  EXPECT_EQ(read_scene(text, "saved"), document);
  EXPECT_THAT(text, ::testing::Not(HasSubstr(folder_.path().string())));
  EXPECT_LT(text.size(), 3 * alone - 2 * document.scene.datasets.at("in").dataset->file.size() / 2);
}

TEST_F(OwnData, ASceneReachesOnlyTheFilesBesideIt) {
  file("a.csv", "5,6");
  std::filesystem::create_directory(path("scenes"));
  std::filesystem::create_symlink(path("a.csv"), path("scenes/link.csv"));
  const auto scene_with = [](const std::string& name) {
    return fmt::format("format = 5\nlaunch = {{ n = 2, fill.A = 'file:{}' }}", name);
  };
  EXPECT_THAT(values_of(run_of(open_document(file("s.toml", scene_with("a.csv"))).scene).trace, "A"),
              ElementsAre(5, 6));
  for (const std::string& name : {"../a.csv"s, path("a.csv"), "link.csv"s})
    EXPECT_THAT(complaint_of([&] { open_document(file("scenes/s.toml", scene_with(name))); }),
                HasSubstr("in the same folder"))
        << name;
  EXPECT_THAT(complaint_of([&] { read_scene(scene_with("a.csv"), "a figure"); }), HasSubstr("in the same folder"));
}

TEST_F(OwnData, AnOrdinaryPictureIsNotCalledDamaged) {
  const std::string complaint = gridscope({"check", file("a.png", png_file({1, 1, 8, 0}, {"a"}))}).err;
  EXPECT_THAT(complaint, ::testing::AllOf(HasSubstr("an ordinary picture"), HasSubstr("--fill"),
                                          ::testing::Not(HasSubstr("damaged"))));
}

TEST_F(OwnData, AProgramsColourImageKeepsItsRowsAndIsDrawnAsAnImage) {
  const std::string program = file("grey.cu", R"(
__global__ void grey(unsigned char* out, const unsigned char* in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = (in[3 * (y * width + x)] + in[3 * (y * width + x) + 1] + in[3 * (y * width + x) + 2]) / 3;
}
int main() {
  unsigned char *in, *out;
  cudaMalloc(&in, 76 * 62 * 3);
  cudaMalloc(&out, 76 * 62);
  cudaMemset(in, 9, 76 * 62 * 3);
  grey<<<dim3(5, 4), dim3(16, 16)>>>(out, in, 76, 62);
})");
  ASSERT_EQ(gridscope({"check", program, "--save", "in=" + path("in.png"), "--save", "out=" + path("out.png")}).status,
            0);
  for (const auto& [name, channels] : {std::pair{"in.png", 3}, {"out.png", 1}}) {
    const Dataset image = *read_data_file(path(name)).dataset;
    EXPECT_EQ(image.shape.size, (Dim3{76, 62}));
    EXPECT_EQ(image.channels, channels);
    EXPECT_EQ(image.value(image.numbers() - 1), 9);
  }
}

}  // namespace
}  // namespace gridscope::testing
