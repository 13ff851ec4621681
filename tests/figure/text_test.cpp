#include <gmock/gmock.h>
#include <utf8.h>

#include "app/draw/unicode.hpp"
#include "app/figure/pages/page.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::ElementsAre;

class OtherScripts : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!has_fonts_for("线ね한שह"))
      GTEST_SKIP() << "These tests need fonts for Chinese, Japanese, Korean, Hebrew and Hindi.";
  }

  /// Returns the text's clusters from left to right.
  static std::vector<std::string> clusters_of(std::string_view text, Font font = Font::sans) {
    std::vector<std::string> all;
    const std::shared_ptr<const ShapedText> shaped = test_fonts().shape(text, font);
    for (const Cluster& cluster : shaped->clusters)
      all.push_back(shaped->text.substr(cluster.bytes.begin, cluster.bytes.end - cluster.bytes.begin));
    return all;
  }

  Figure figure_;
  Pen pen_{figure_, test_fonts(), light_theme};
};

TEST_F(OtherScripts, HaveAGlyphForEachCharacterInEachFont) {
  for (const Font font : all_fonts) {
    const std::shared_ptr<const ShapedText> shaped = test_fonts().shape("线程ねこ한국שלוםहिन्दी", font);
    EXPECT_GE(shaped->clusters.size(), 12U);
    for (const Cluster& cluster : shaped->clusters) {
      for (const Glyph& glyph : cluster.glyphs) EXPECT_NE(glyph.index, 0U) << cluster.bytes.begin;
    }
    // Chinese characters are one em wide, and the letters beside them keep their width.
    EXPECT_NEAR(test_fonts().width("AVfi 线程", font, 10), test_fonts().width("AVfi ", font, 10) + 20, 0.01);
  }
}

TEST_F(OtherScripts, HebrewReadsFromRightToLeftButCodeStartsAtTheLeft) {
  EXPECT_THAT(clusters_of("אב 12."), ElementsAre(".", "1", "2", " ", "ב", "א"));
  EXPECT_THAT(clusters_of("//אב", Font::mono), ElementsAre("/", "/", "ב", "א"));
  pen_.paragraph({{"אבגדה CUDA ו"}}, {0, 0, 40, 100}, 10, 9);
  ASSERT_EQ(figure_.size(), 2U);
  for (const Element& line : figure_) {
    EXPECT_NEAR(bounds_of(std::get<Text>(line), test_fonts()).right, 40, 1e-9);
    EXPECT_TRUE(test_fonts().shape(plain(std::get<Text>(line)), Font::sans)->right_to_left);
  }
}

TEST_F(OtherScripts, HindiIsShaped) {
  // The vowel sign of "ki" is typed after its consonant, and is written before it.
  const unsigned consonant = test_fonts().shape("क", Font::sans)->clusters.at(0).glyphs.at(0).index;
  const std::vector<Glyph> syllable = test_fonts().shape("कि", Font::sans)->clusters.at(0).glyphs;
  ASSERT_EQ(syllable.size(), 2U);
  EXPECT_EQ(syllable[1].index, consonant);
  EXPECT_LT(syllable[0].at.x, syllable[1].at.x);
  // The three characters of "ksha" make one letter.
  EXPECT_EQ(test_fonts().shape("क्ष", Font::sans)->clusters.at(0).glyphs.size(), 1U);
}

TEST_F(OtherScripts, ChineseWrapsButNotAheadOfItsPunctuation) {
  std::vector<std::string> lines;
  for (const Spans& line : pen_.wrapped({{"每个线程。都有（自己）的"}}, 10, 41)) lines.push_back(plain({line}));
  EXPECT_THAT(lines, ElementsAre("每个线", "程。都有", "（自己）", "的"));
}

TEST_F(OtherScripts, StayInsideEachPageAndApart) {
  for (const std::string words : {"每个线程计算一个元素，", "כל תהליכון מחשב CUDA איבר. ", "हर थ्रेड एक तत्व गिनता है। ",
                                  "\xcf\xdf\xb3\xcc\xff\xff"}) {
    Document document = document_of({"--source"});
    for (int i = 0; i < 12; ++i) document.note += words;
    Listing listing = listing_of(plan_of(document.scene));
    listing.text += "\n// " + document.note;
    const FigureData figure_data = figure_data_of(document.scene);
    for (const Preset preset : {Preset::slide, Preset::page, Preset::column}) {
      document.figure.preset = preset;
      const Page page = lay_out_page(figure_data, listing, document, test_fonts());
      EXPECT_EQ(first_text_fault(page.figure, {0, 0, page.size.x, page.size.y}, 7 / page.points_per_unit), "");
    }
  }
}

TEST(OtherEncodings, AreMeasuredAsReplacementCharactersFromOurOwnFonts) {
  for (const Font font : all_fonts) {
    for (const char* text : {"caf\xe9", "caf\xff", "caf\x80"})
      EXPECT_EQ(test_fonts().width(text, font, 10), test_fonts().width("caf\ufffd", font, 10));
    const Cluster shown = test_fonts().shape("\xe9", font)->clusters.at(0);
    EXPECT_NE(shown.glyphs.at(0).index, 0U);
    EXPECT_EQ(shown.typeface->file.path.parent_path(), font_file(font).parent_path());
  }
}

TEST(OtherEncodings, SurviveBeingEscapedForTheEditor) {
  EXPECT_EQ(show_escapes(escape_bytes("caf\xe9\n线\xb3")), "caf\ufffd\n线\ufffd");
  const std::array<std::string, 9> pieces = {"a", "\n", "\xe9", "\x80", "\xcf", "\xf0\x9f", "线", "\uef80", "\ufffd"};
  std::mt19937 random(7);
  for (int i = 0; i < 2000; ++i) {
    std::string text;
    while (random() % 8 != 0) text += pieces[random() % pieces.size()];
    const std::string escaped = escape_bytes(text);
    ASSERT_TRUE(utf8::is_valid(escaped));
    ASSERT_EQ(unescape_bytes(escaped), text);
    ASSERT_EQ(show_escapes(escaped).size(), escaped.size());
  }
}

}  // namespace
}  // namespace gridscope::testing
