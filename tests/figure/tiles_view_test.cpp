#include <gmock/gmock.h>

#include "app/figure/asked_number.hpp"
#include "app/figure/pages/page.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const View tiles{.kind = ViewKind::tiles};

TEST(TilesView, AProductStandsAsInTheTextbook) {
  const FigureData figure_data = analysed_figure_data(scene_of({"tiled-matmul"}), tiles);
  const Layout layout = layout_of(figure_data, tiles);
  const auto place_of = [&](const std::string& array, Count element) {
    for (const auto& panel : layout.panels) {
      if (const auto outline = panel->outline({Item::Kind::element, element, array}); !outline.empty())
        return bounds_of(outline).centre();
    }
    return Point();
  };
  const Point result = place_of("", 5 * 12 + 7);
  EXPECT_NEAR(place_of("A", 5 * 12 + 11).y, result.y, 1e-6);
  EXPECT_LT(place_of("A", 5 * 12 + 11).x, place_of("", 0).x);
  EXPECT_NEAR(place_of("B", 11 * 12 + 7).x, result.x, 1e-6);
  EXPECT_LT(place_of("B", 11 * 12 + 7).y, place_of("", 0).y);
  EXPECT_THAT(words_in(layout.figure), HasSubstr("864 global loads"));
  const FigureData naive = analysed_figure_data(scene_of({"tiled-matmul", "--kernel", "naive"}), tiles);
  EXPECT_EQ(text_of(view_headline(figure_data, &naive, tiles).title), "Global loads fall from 3,456 to 864");
}

TEST(TilesView, TheMarginHasTheValuesOfThePhaseOnShow) {
  const FigureData figure_data = analysed_figure_data(scene_of({"tiled-matmul"}), tiles);
  const auto note_on_loop = [&](const View& view) {
    return explanation_in(figure_data, view, focus_in(figure_data, view, {})).notes.at(10).texts.front();
  };
  for (const Count step : {1, 2, 3})
    EXPECT_EQ(note_on_loop({.kind = ViewKind::tiles, .step = step}), fmt::format("p = {}", step - 1));
  // The mapping shows the last tile, so it says that the value is not that tile's.
  EXPECT_EQ(note_on_loop({}), "p = 0 at first");
}

TEST(TilesView, NoTextIsClippedOrOverlapsInAnyLaunch) {
  std::vector<std::vector<std::string>> launches = {{"tiled-matmul", "--n", "1,1"},
                                                    {"tiled-matmul", "--n", "200,200"},
                                                    {"tiled-matmul", "--n", "30,5"},
                                                    {"blur", "--n", "1,1"},
                                                    {"blur", "--n", "900,3"},
                                                    {"blur", "--n", "3,900"},
                                                    {"blur", "--block", "32,32"},
                                                    {"reduction", "--n", "1", "--block", "1"},
                                                    {"reduction", "--n", "5000", "--block", "1024"},
                                                    {"transpose", "--kernel", "tiled"}};
  for (const std::string_view name : lesson_names) launches.push_back({std::string(name)});
  for (const std::vector<std::string>& options : launches) {
    const FigureData figure_data = analysed_figure_data(scene_of(options), tiles);
    for (const Box& box : {wide_canvas, narrow_canvas, Box{0, 0, 760, 440}}) {
      for (const View& view :
           {tiles, View{.kind = ViewKind::tiles, .step = 1}, View{.element_labels = ElementLabels::value}}) {
        if (view.kind == ViewKind::mapping && figure_data.planes->images.empty()) continue;
        EXPECT_EQ(first_text_fault(layout_of(figure_data, view, box).figure, box, 8), "")
            << ::testing::PrintToString(options) << box.width();
      }
    }
  }
}

TEST(Photos, AShortGridLeavesAStripUnwritten) {
  const FigureData figure_data = figure_data_of(scene_of({"blur", "--grid", "4,3"}));
  ASSERT_EQ(figure_data.planes->images.size(), 2);
  const Raster& before = *figure_data.planes->images[0].raster;
  const Raster& after = *figure_data.planes->images[1].raster;
  ASSERT_EQ(after.pixels.size(), 76 * 62);
  for (Count i = 0; i < Count{76} * 62; ++i) ASSERT_EQ(after.pixels[i] != 0, i % 76 < 64 && i / 76 < 48) << i;
  // The middle of the sun is one colour, which a blur keeps.
  EXPECT_EQ(before.pixels[25 * 76 + 46], 0xffffe27a);
  EXPECT_EQ(after.pixels[25 * 76 + 46], 0xffffe27a);
}

TEST(Axes, NoBlockIdxLabelStandsOverAnotherBlock) {
  for (Count width = 8; width < 400; width += 13) {
    const FigureData figure_data =
        figure_data_of(scene_of({"image", "--n", fmt::format("{},20", width), "--block", "8,8"}));
    const Layout layout = layout_of(figure_data);
    const Panel& threads = *layout.panels.front();
    for (const Element& element : layout.figure) {
      const auto* text = std::get_if<Text>(&element);
      if (text == nullptr || text->anchor.y > threads.box.top || !plain(*text).starts_with("blockIdx.x")) continue;
      const Box label = bounds_of(*text, test_fonts());
      for (const double x : {label.left, label.right}) {
        const Item under = threads.pick({x, threads.box.top + 1}).value_or(Item());
        EXPECT_EQ(plain(*text), fmt::format("blockIdx.x = {}", figure_data.launch().block_idx(under.number).x))
            << width;
      }
    }
    EXPECT_THAT(words_in(layout.figure), HasSubstr("blockIdx.x"));
  }
}

TEST(Columns, EveryLessonFitsOnAPage) {
  for (const std::string_view name : lesson_names) {
    Document lesson = load_document(name);
    lesson.figure.preset = Preset::column;
    for (const ViewKind kind : {lesson.view.kind, ViewKind::mapping}) {
      lesson.view.kind = kind;
      const Page page = lay_out_page(analysed_figure_data(lesson.scene, lesson.view), {}, lesson, test_fonts());
      EXPECT_LT(page.size.y * page.points_per_unit / 72 * 2.54, 22) << name;
    }
  }
}

TEST(Questions, APinnedLaunchDoesNotGiveTheAnswerAway) {
  const FigureData figure_data = figure_data_of(scene_of({"--n", "1000"}));
  for (const View& view : {View{.question = Question::filtered}, View{.stage = Stage::threads}}) {
    const Figure figure = lay_out_view(figure_data, view, wide_canvas, test_fonts(), light_theme, &figure_data).figure;
    EXPECT_THAT(words_in(figure), Not(HasSubstr("24 out")));
    for (const Element& element : figure) {
      const auto* cells = std::get_if<Cells>(&element);
      EXPECT_TRUE(cells == nullptr || (combined(cells->codes) & cell::filtered) == 0);
    }
  }
}

TEST(Questions, AnyNumberOfThePictureCanBeHidden) {
  const FigureData figure_data = figure_data_of(scene_of({"--n", "10", "--block", "4"}));
  const std::vector<ShownNumber> numbers = numbers_in(layout_of(figure_data).figure, test_fonts());
  ASSERT_GT(numbers.size(), 60);
  for (const auto& [number, box] : numbers) {
    const Figure asked = layout_of(figure_data, {.question = Question::number, .asked = number}).figure;
    const auto is_there = [&, own = number, at = box.centre()](const ShownNumber& each) {
      return each.number.text == own.text && (own.label == 0 ? each.number.label == 0 : each.box.contains(at));
    };
    const std::vector<ShownNumber> left = numbers_in(asked, test_fonts());
    EXPECT_TRUE(std::ranges::none_of(left, is_there)) << number.text;
    EXPECT_TRUE(number.label == 0 || left.size() + 1 == numbers.size());
    EXPECT_THAT(words_in(asked), HasSubstr("?"));
  }
  const View index{.question = Question::number, .asked = {"10"}};
  EXPECT_EQ(explanation_in(figure_data, index, focus_in(figure_data, index, {})).formulas.at(0).value, "?");
}

}  // namespace
}  // namespace gridscope::testing
