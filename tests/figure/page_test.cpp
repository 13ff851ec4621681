#include "app/figure/pages/page.hpp"

#include <gmock/gmock.h>

#include "app/figure/pages/comparison.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Page page_of(const Document& document, const FigureData& figure_data, const FigureData* pinned = nullptr) {
  return lay_out_page(figure_data, listing_of(plan_of(document.scene)), document, test_fonts(), pinned);
}

std::string words_on(const Page& page) { return words_in(page.figure); }

void expect_clean_pages(const Scene& scene, std::mt19937& random, const FigureData& other) {
  const FigureData figure_data = figure_data_of(scene);
  for (const Preset preset : {Preset::slide, Preset::page, Preset::column}) {
    const auto sometimes = [&](unsigned one_in) { return random() % one_in == 0; };
    Document document{{scene}, {.preset = preset, .source = sometimes(2), .formula = sometimes(2)}};
    if (sometimes(4)) document.view.stage = static_cast<Stage>(random() % stage_names.size());
    const bool compared = sometimes(5);
    const Page page = page_of(document, figure_data, compared ? &other : nullptr);
    const std::string where = fmt::format("{} {} source {} formula {} compared {}", describe(scene),
                                          preset_names[static_cast<std::size_t>(preset)], document.figure.source,
                                          document.figure.formula, compared);
    EXPECT_EQ(first_text_fault(page.figure, {0, 0, page.size.x, page.size.y}, 7 / page.points_per_unit), "") << where;
    EXPECT_THAT(words_on(page), Not(HasSubstr("no room"))) << where;
  }
}

TEST(Page, NoTextOverlapsLeavesTheFigureOrIsUnderSevenPoints) {
  std::mt19937 random(6);
  const FigureData other = figure_data_of(scene_of({"image"}));
  for (int i = 0; i < 150; ++i) expect_clean_pages(random_scene(random), random, other);
  for (const auto& options : awkward_launches()) expect_clean_pages(scene_of(options), random, other);
}

TEST(Page, EvenAColumnKeepsTheBoundaryAndEachChosenPart) {
  const Document document = document_of({"--preset", "column", "--source", "--formula"});
  const Page page = page_of(document, figure_data_of(document.scene));
  EXPECT_NEAR(page.size.x * page.points_per_unit, 8.5 * 72 / 2.54, 0.5);
  for (const char* part : {"24 out-of-bounds", "231", "232", "999", "1000", "i < n is false", "out of bounds, filtered",
                           "dim3 block(256);", "Thread 232 of block 3"}) {
    EXPECT_THAT(words_on(page), HasSubstr(part));
  }
  const Document bare = document_of({"--no-headline", "--no-legend"});
  EXPECT_THAT(words_on(page_of(bare, figure_data_of(bare.scene))), Not(HasSubstr("bounds")));
}

TEST(Page, AnOpenQuestionGivesNothingAway) {
  const Document how_many = document_of({"--question", "filtered", "--source", "--formula"});
  const Page page = page_of(how_many, figure_data_of(how_many.scene));
  for (const char* answer : {" 24", "232", "false", "hatched"})
    EXPECT_THAT(words_on(page) + page.alt_text, Not(HasSubstr(answer)));
  for (const Element& element : page.figure) {
    if (const auto* cells = std::get_if<Cells>(&element)) {
      EXPECT_EQ(combined(cells->codes) & cell::filtered, 0);
    }
  }
  const Document which = document_of({"--question", "element", "--thread", "600", "--source", "--formula"});
  const std::string words = words_on(page_of(which, figure_data_of(which.scene)));
  EXPECT_THAT(words, HasSubstr("Which element does thread 88 of block 2 get?"));
  EXPECT_THAT(words, Not(HasSubstr("600")));
}

TEST(Comparison, PutsTheDifferencesInWords) {
  const Headline headline =
      compare(figure_data_of(scene_of({})), figure_data_of(scene_of({"--block", "300", "--no-guard"})));
  EXPECT_EQ(text_of(headline.title), "Illegal accesses rise from 0 to 200 and filtered threads fall from 24 to 0");
  EXPECT_EQ(headline.detail, "The block goes from 256 to 300 and the kernel loses a check.");
}

}  // namespace
}  // namespace gridscope::testing
