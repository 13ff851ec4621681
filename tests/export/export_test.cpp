#include <gmock/gmock.h>

#include <cstdlib>

#include "app/export/carried_scene.hpp"
#include "app/platform/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

constexpr std::array endings = {".png", ".svg", ".pdf", ".tex"};

class Export : public ::testing::Test {
 protected:
  std::string path(const std::string& name) const { return (folder_.path() / name).string(); }

  std::string exported(std::vector<std::string> options, const std::string& name) const {
    options.insert(options.begin(), {"export", "-o", path(name)});
    const ProcessResult result = gridscope(options);
    EXPECT_EQ(result.status, 0) << result.err;
    return read_file(path(name));
  }

  ProcessResult shell(const std::string& line) const {
    return run_process({"env", "--chdir", folder_.path().string(), "sh", "-c", line}, "", std::chrono::minutes(2));
  }

  ScratchFolder folder_;
};

/// These tests read our files with other people's programs.
class ExportRead : public Export {
 protected:
  void SetUp() override {
    if (shell("command -v pdftotext && kpsewhich tikz.sty").status == 0) return;
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must have Poppler and TeX.";
    GTEST_SKIP() << "These tests need pdftotext, and pdflatex with TikZ.";
  }
};

TEST_F(Export, TheSameSceneGivesTheSameBytesAndAFullHdLaunchStaysSmall) {
  for (const std::string ending : endings) {
    const std::vector<std::string> options = {"--n",        "1921,1081", "--block", "32,8",
                                              "--no-guard", "--preset",  "slide",   "--formula"};
    const std::string first = exported(options, "a" + ending);
    EXPECT_TRUE(first == exported(options, "b" + ending)) << ending;
    EXPECT_LT(first.size(), 2'000'000U) << ending;
  }
}

TEST_F(Export, APngOrAnSvgCarriesItsScene) {
  const std::vector<std::string> options = {
      "volume", "--grid", "nx<9 && 1 ? 1 : 3,2,2", "--yaw", "1", "--thread", "70", "--theme", "dark"};
  for (const std::string ending : {".png", ".SVG"}) {
    const std::string bytes = exported(options, "é" + ending);
    EXPECT_TRUE(open_document(path("é" + ending)) == document_of(options));
    EXPECT_TRUE(exported({path("é" + ending)}, "again" + ending) == bytes);
    write_file(path("cut" + ending), bytes.substr(0, bytes.size() / 2));
    EXPECT_THAT(complaint_of([&] { open_document(path("cut" + ending)); }), HasSubstr("damaged"));
  }
}

TEST_F(Export, AnSvgCarriesCharactersThatXmlLacks) {
  write_file(path("odd.toml"), "format = 4\nnote = \"a\uffffb\ufffe\"");
  exported({path("odd.toml")}, "odd.svg");
  EXPECT_EQ(open_document(path("odd.svg")).note, "a\uffffb\ufffe");
}

TEST_F(Export, APngTooLongForCairoIsRefused) {
  write_file(path("long.cu"), std::string(700, '\n') + "__global__ void k(int* a) { *a = 1; }");
  const ProcessResult result =
      gridscope({"export", path("long.cu"), "--source", "--preset", "column", "--scale", "4", "-o", path("a.png")});
  EXPECT_THAT(result.err, HasSubstr("or 32,767 on a side"));
}

TEST_F(Export, WidthScaleAndTransparencyReachThePng) {
  const std::string png = exported({"--width", "5in", "--scale", "2", "--transparent"}, "a.png");
  // The header has the width, 720, and later the colour type, 6 for one with alpha.
  EXPECT_EQ(png.substr(16, 4), std::string("\0\0\x02\xd0", 4));
  EXPECT_EQ(png[25], 6);
  EXPECT_EQ(exported({}, "b.png")[25], 2);
}

TEST_F(Export, SeveralScenesGoInOneCommand) {
  write_file(path("mine.toml"), "format = 1\nlaunch = { n = 10, block = 4 }");
  const ProcessResult result = gridscope({"export", "image", path("mine.toml"), "-o", path("fig-%.svg"), "--caption"});
  EXPECT_THAT(result.out, HasSubstr("Caption: The launch of vecAdd: 2 out-of-bounds threads, filtered by i < n."));
  EXPECT_THAT(read_file(path("fig-image.svg")), HasSubstr("col &lt; width &amp;&amp; row &lt; height</tspan>"));
  EXPECT_TRUE(fs::exists(path("fig-mine.svg")));
  EXPECT_THAT(gridscope({"export", "image", "vector", "-o", path("one.svg")}).err, HasSubstr("both be written"));
}

TEST_F(Export, AFailureSaysWhyAndLeavesTheOldFileWhole) {
  write_file(path("old.pdf"), "old");
  EXPECT_THAT(gridscope({"export", "--block", "2000", "-o", path("old.pdf")}).err, HasSubstr("at most 1,024 threads"));
  // A limit on the size of files stands in for a full disk.
  const ProcessResult full =
      shell("trap '' XFSZ; ulimit -f 8; '" + gridscope_binary().string() + "' export --engine cpu -o old.pdf");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("Cannot write old.pdf: File too large"));
  EXPECT_EQ(shell("ls; cat old.pdf").out, "old.pdf\nold");
  EXPECT_THAT(gridscope({"export", "-o", path("no/such.pdf")}).err, HasSubstr("No such file or directory"));
  EXPECT_THAT(gridscope({"export", "-o", path("a.jpg")}).err, HasSubstr(".png, .svg, .pdf, .tex, .gif or .html"));
}

TEST_F(ExportRead, AwkwardNamesComeOutAsTypedInEachFormat) {
  write_file(path("odd.toml"), R"(format = 1
note = '\input{x} </text> 100% $5 a--b'
launch = { n = 10, block = 4 }
figure = { source = true, width = 600 }
kernel.source = '''
#define ONE 1
__global__ void k(int* a_b, int n, int j) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && j % 2) a_b[i] = ~i ^ ONE;
}''')");
  for (const std::string ending : {".pdf", ".tex"})
    exported({path("odd.toml")}, ending == ".pdf" ? "cairo.pdf" : "alone.tex");
  write_file(path("outer.tex"), R"(\documentclass{article}\usepackage{tikz}\usepackage[paperwidth=30cm]{geometry}
\begin{document}Before \input{alone} after\end{document})");
  ASSERT_EQ(shell("pdflatex -halt-on-error alone.tex && pdflatex -halt-on-error outer.tex").status, 0);
  for (const std::string name : {"cairo", "alone", "outer"}) {
    const std::string text = shell("pdftotext -raw " + name + ".pdf - | tr -d ' \n'").out;
    for (const char* typed : {"i<n&&j%2", "a_b[i]=~i^ONE;", "#defineONE", "\\input{x}</text>100%$5a--b"})
      EXPECT_THAT(text, HasSubstr(typed)) << name;
  }
  EXPECT_THAT(shell("pdftotext outer.pdf -").out, HasSubstr("after"));
  EXPECT_THAT(shell("pdfinfo alone.pdf | tr -d ' '").out, HasSubstr("Pages:1\n"));
  EXPECT_THAT(exported({path("odd.toml")}, "a.svg"), HasSubstr("\\input{x} &lt;/text&gt; 100% $5 a--b</tspan>"));
  EXPECT_EQ(open_document(path("a.svg")).note, "\\input{x} </text> 100% $5 a--b");
}

TEST_F(ExportRead, OtherScriptsAreDrawnInEachFormatWithoutTheBuildsFontConfiguration) {
  if (!has_fonts_for("线ね한שह"))
    GTEST_SKIP() << "This test needs fonts for Chinese, Japanese, Korean, Hebrew and Hindi.";
  write_file(path("notes.toml"), "format = 4\nnote = '线程 ねこ 한국 שלום हिन्दी'");
  const ProcessResult result =
      shell("for e in pdf svg tex; do FONTCONFIG_FILE=/none FONTCONFIG_PATH=/none '" + gridscope_binary().string() +
            "' export --engine cpu notes.toml -o notes.$e; done");
  EXPECT_EQ(result.err, "");
  const std::string text = shell("pdftotext notes.pdf -").out;
  for (const char* word : {"线程", "ねこ", "한국", "שלום"}) EXPECT_THAT(text, HasSubstr(word));
  EXPECT_THAT(read_file(path("notes.svg")), HasSubstr("fill=\"none\">线程 ねこ 한국 שלום हिन्दी</tspan>"));
  EXPECT_THAT(read_file(path("notes.tex")), HasSubstr("\\pgfpathqcurveto"));
  EXPECT_EQ(shell("pdflatex -halt-on-error notes.tex").status, 0);
}

TEST_F(ExportRead, APngIsPaperToItsVeryEdge) {
  exported({"--scale", "1.4"}, "edge.png");
  write_file(path("edge.tex"),
             R"(\pdfximage{edge.png}\hoffset=-1in \voffset=-1in \shipout\hbox{\pdfrefximage\pdflastximage}\end)");
  // This is the last row of the picture as pdfTeX read it: 636 pixels of three bytes.
  EXPECT_EQ(shell("pdftex edge.tex >log && pdfimages edge.pdf row && tail -c 1908 row-000.ppm").out,
            std::string(1908, '\xff'));
}

TEST_F(ExportRead, ALectureHasAPageForEachStepAndEachAnswer) {
  exported({"week-one"}, "lecture.pdf");
  EXPECT_THAT(shell("pdfinfo lecture.pdf | tr -d ' '").out, HasSubstr("Pages:18\n"));
  EXPECT_THAT(shell("pdftotext -f 10 -l 10 lecture.pdf -").out, HasSubstr("How many threads are filtered?"));
  EXPECT_THAT(shell("pdftotext -f 11 -l 11 lecture.pdf -").out, HasSubstr("24 out-of-bounds threads"));
}

}  // namespace
}  // namespace gridscope::testing
