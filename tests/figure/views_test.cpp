// These tests check what the views other than the mapping say, and that their text fits.

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "app/analysis/divergence.hpp"
#include "app/base/words.hpp"
#include "app/figure/pages/comparison.hpp"
#include "app/figure/pages/page.hpp"
#include "app/figure/parts/listing.hpp"
#include "app/figure/views/memory/memory.hpp"
#include "app/scene/files/lessons.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string words_of(const Scene& scene, const View& view) {
  const Headline headline = view_headline(analysed_figure_data(scene, view), nullptr, view);
  return text_of(headline.title) + " | " + headline.detail;
}

TEST(WarpsView, MarksTheRightEdgeAndNotTheBottom) {
  const View view{.kind = ViewKind::warps};
  const Scene scene = scene_of({"image", "--n", "76,62", "--block", "16,16"});
  EXPECT_THAT(words_of(scene, view), StartsWith("31 of 160 warps diverge, at col < width && row < height | 20 blocks × "
                                                "8 warps: 124 full, 31 divergent, 5 idle."));
  const FigureData figure_data = analysed_figure_data(scene, view);
  for (Count y = 0; y < 64; ++y) {
    for (Count x = 0; x < 80; ++x) {
      const CellCode code = figure_data.analyses.warps->plane.at({x, y});
      ASSERT_EQ((code & cell::divergent) != 0, x >= 64 && y < 62) << x << " " << y;
      ASSERT_EQ((code & cell::filtered) != 0, x >= 76 || y >= 62) << x << " " << y;
    }
  }
  // Columns 64 to 75 are the first twelve lanes of each half.
  const std::vector<Split> splits = splits_of(figure_data.trace, Count{4} * 8);
  ASSERT_EQ(splits.size(), 1U);
  EXPECT_EQ(splits[0].lanes, ~0U);
  EXPECT_EQ(splits[0].holds, 0x0fff0fffU);
}

std::vector<std::string> texts_of(const Figure& figure) {
  std::vector<std::string> texts;
  for (const Element& element : figure) {
    if (const auto* text = std::get_if<Text>(&element)) texts.push_back(plain(*text));
  }
  return texts;
}

std::vector<std::string> texts_in(const std::vector<std::string>& options, ViewKind kind,
                                  const Box& box = wide_canvas) {
  return texts_of(layout_of(analysed_figure_data(scene_of(options), {.kind = kind}), {.kind = kind}, box).figure);
}

TEST(ViewLabels, SayWhatIsDrawn) {
  using ::testing::Contains;
  EXPECT_THAT(texts_in({"volume"}, ViewKind::steps), Contains(StartsWith("x 0–3, y 0–3, z 0–3")));
  EXPECT_THAT(texts_in({}, ViewKind::memory), Contains("at worst 32 sectors"));
  EXPECT_THAT(texts_in({"image"}, ViewKind::shapes), Contains("occupancy").Times(2));
  for (int height = 200; height < 400; height += 20) {
    EXPECT_THAT(texts_in({"image"}, ViewKind::shapes, {0, 0, 700, real(height)}),
                Contains(::testing::AnyOf("block", StartsWith("There is no room"))));
  }
  EXPECT_THAT(texts_in({"average"}, ViewKind::warps), Contains("its lanes go both ways at 4 of 9 tests"));
  // 76 columns take five blocks of 16, and only the last has filtered threads.
  EXPECT_THAT(texts_in({"--n", "76,62"}, ViewKind::mapping, narrow_canvas),
              Contains(::testing::AnyOf("4", "blockIdx.x = 4")));
}

TEST(WarpsView, GivesEachOfAFewWarpsARowThatCanBePointedAt) {
  // Blocks of 40 have a warp of 32 and one of 8. Threads 50 to 79 are filtered, so 72 to 79 are an idle warp.
  const View view{.kind = ViewKind::warps};
  const Layout layout = layout_of(analysed_figure_data(scene_of({"--n", "50", "--block", "40"}), view), view);
  std::vector<std::string> verdicts = texts_of(layout.figure);
  std::erase_if(verdicts, [](const std::string& text) { return !is_any_of(text, {"agrees", "diverges", "is idle"}); });
  EXPECT_THAT(verdicts, ::testing::ElementsAre("agrees", "agrees", "diverges", "is idle"));
  ASSERT_GE(layout.panels.size(), 4U);
  for (const auto& [row, first] : {std::pair{0, 0}, {1, 32}, {2, 40}, {3, 72}}) {
    const Panel& panel = *layout.panels[row];
    const auto lane = [&](double at) {
      return Point{panel.box.left + panel.box.width() * (at + 0.5) / 32, panel.box.centre().y};
    };
    EXPECT_EQ(panel.pick(lane(7)), (Item{Item::Kind::thread, first + 7}));
    EXPECT_EQ(panel.pick(lane(8)).has_value(), row % 2 == 0);
  }
  EXPECT_GT(layout.panels[3]->box.bottom - layout.panels[0]->box.top, wide_canvas.height() / 3);
}

TEST(Listings, FoldWhatIsFarFromTheKernelToFitTheirBox) {
  const Box box{0, 0, 380, 400};
  Figure figure;
  Pen pen(figure, test_fonts(), light_theme);
  EXPECT_LE(draw_listing(pen, listing_of(plan_of(scene_of({"transpose"}))), box).bottom, box.bottom);
  EXPECT_THAT(texts_of(figure), ::testing::IsSupersetOf(
                                    {StartsWith("__global__ void direct"), StartsWith("…"), StartsWith("direct<<<")}));
}

TEST(Pen, MakesADashedBoxAPathAsOnlyThoseAreDashedEverywhere) {
  Figure figure;
  Pen(figure, test_fonts(), light_theme).add(Rect{.box = {0, 0, 10, 20}, .stroke = {light_theme.ink, 1, true}});
  const Path& path = std::get<Path>(figure.at(0));
  EXPECT_TRUE(path.closed && path.stroke.dashed);
  EXPECT_EQ(bounds_of(path.points).size(), (Point{10, 20}));
}

TEST(WarpsView, StepsBackToTheDivergentWarpBeforeAndRoundToTheLast) {
  // Blocks 4, 9, 14 and 19 are on the right edge. The last has only seven warps with a row of the data.
  const Trace trace = run_of(scene_of({"image", "--n", "76,62", "--block", "16,16"})).trace;
  EXPECT_EQ(previous_divergent_warp(trace, Count{9} * 8), 4 * 8 + 7);
  EXPECT_EQ(previous_divergent_warp(trace, Count{4} * 8), 19 * 8 + 6);
}

TEST(WarpsView, CountsAWarpThatDivergesAndIsIdleAsNeitherFull) {
  const Scene scene = scene_of_source(
      "__global__ void k(int* a) {\n int t = threadIdx.x;\n if (t == 40) return;\n if (t < 32) a[t] = 1;\n}", 32, 70,
      1);
  EXPECT_THAT(words_of(scene, {.kind = ViewKind::warps}),
              HasSubstr("1 undivided, 1 divergent, 2 idle. A block of 70 leaves 26 lanes of its last warp unused."));
}

TEST(MemoryView, ShowsTheWorstRequestOfTheWorstAccessUnlessToldAnother) {
  const Scene scene = scene_of({"transpose", "--n", "64,40", "--block", "32,32"});
  View view{.kind = ViewKind::memory};
  EXPECT_THAT(words_of(scene, view), StartsWith("The write of out[x*height + y] uses 12.5%"));
  view = {.kind = ViewKind::memory, .selected = Item{Item::Kind::thread, 1024 + 3 * 32}, .access = 1};
  const FigureData figure_data = analysed_figure_data(scene, view);
  const ShownRequest shown = shown_request(figure_data, view);
  ASSERT_NE(shown.request, nullptr);
  // The warp is row 3 of block (1, 0), and the array has rows of 64 floats.
  for (int lane = 0; lane < 32; ++lane) EXPECT_EQ(shown.request->offsets[lane], (3 * 64 + 32 + lane) * 4);
}

TEST(MemoryView, ComparesTheSameAccessOfTwoKernels) {
  const Slide slide = load_document("transpose").guide.experiments.at(4).slide;
  const FigureData padded = analysed_figure_data(slide.scene, slide.view);
  const FigureData plain = analysed_figure_data(slide.pinned.value_or(Scene()), slide.view);
  const PairedViews views = paired_views(padded, &plain, slide.view);
  EXPECT_EQ(text_of(view_headline(plain, nullptr, views.pinned).title),
            "The read of tile[tx][ty] has a 32-way bank conflict");
  EXPECT_EQ(text_of(view_headline(padded, nullptr, views.current).title),
            "The read of tile[tx][ty] has no bank conflict");
  EXPECT_EQ(text_of(view_headline(padded, &plain, slide.view).title), "Words in one bank fall from 32 to 1");
}

TEST(SmsView, IsPlainlyAModelWithoutAGpu) {
  // 40 SMs hold 4 blocks of 256 each, and 525 = 3 × 160 + 45.
  EXPECT_THAT(words_of(scene_of({"image", "--n", "400,336", "--block", "16,16"}), {.kind = ViewKind::sms}),
              StartsWith("525 blocks take 4 waves, and the last is 28.1% full | A model of the Tesla T4, not a "
                         "measurement: 40 SMs × 4 blocks"));
  EXPECT_THAT(
      words_of(scene_of({"--n", "16384", "--block", "1024"}), {.kind = ViewKind::sms, .card = CardChoice::orin}),
      StartsWith("16 blocks fill 2 waves exactly"));
}

TEST(StepsView, SaysWhatTheStepDoesAndThatItIsOneOrder) {
  const Scene scene = scene_of({"average"});
  for (const auto& [step, title] : {std::pair{1, "All 8 threads start"},
                                    {2, "All 8 threads set t"},
                                    {5, "All 8 threads come to the barrier"},
                                    {8, "t + half < m is true for 4 of 8 threads"},
                                    {9, "4 of 8 threads write s"},
                                    {0, "Thread 0 writes part"}}) {
    EXPECT_THAT(words_of(scene, {.kind = ViewKind::steps, .step = step}),
                ::testing::AllOf(StartsWith(title), HasSubstr("only one of the possible orders")));
  }
  EXPECT_THAT(words_of(scene_of({"--n", "2", "--block", "2"}), {.kind = ViewKind::steps}),
              StartsWith("Both threads write C"));
}

TEST(StepsView, DrawsATinyBlockLargeAndItsThreadsCanStillBePointedAt) {
  const View view{.kind = ViewKind::steps};
  const Layout layout = layout_of(analysed_figure_data(scene_of({"--n", "10", "--block", "4"}), view), view);
  ASSERT_EQ(layout.panels.size(), 1U);
  const Panel& row = *layout.panels.front();
  EXPECT_GT(row.box.width(), wide_canvas.width() * 2 / 3);
  for (int thread = 0; thread < 4; ++thread) {
    const Item item{Item::Kind::thread, thread};
    const Point middle{row.box.left + row.box.width() * (thread + 0.5) / 4, row.box.centre().y};
    EXPECT_EQ(row.pick(middle), item);
    EXPECT_NEAR((bounds_of(row.outline(item)).centre() - middle).length(), 0, 1e-6);
  }
}

TEST(ShapesView, HasARunForEachRowAndAppliesOneOnAClick) {
  const View view{.kind = ViewKind::shapes};
  Slide slide{scene_of({"image", "--n", "76,62", "--block", "16,16", "--grid", "5,4"}), view};
  const FigureData figure_data = analysed_figure_data(slide.scene, view);
  for (const ShapeRow& row : figure_data.analyses.shapes->rows) {
    const Dim3& block = row.block.size;
    const double threads = real(ceil_div(76, block.x) * block.x * ceil_div(62, block.y) * block.y);
    const ShapeResult result = row.result.value_or(ShapeResult{"missing"});
    EXPECT_EQ(result.fault, "");
    EXPECT_NEAR(result.filtered, 1 - 76 * 62 / threads, 1e-12);
    EXPECT_EQ(result.occupancy, block.volume() == 16 ? 0.5 : 1);
    EXPECT_FALSE(result.seconds);
  }
  const Layout layout = layout_of(figure_data, view);
  std::ranges::find(layout.buttons, "shape.32,4", &Button::id)->press(slide);
  EXPECT_EQ(plan_of(slide.scene).launch->grid.size, (Dim3{3, 16}));
}

TEST(ShapesView, NeverRecommendsABlockThatBreaksTheKernel) {
  const FigureData figure_data =
      analysed_figure_data(scene_of({"tiled-matmul", "--n", "16,16"}), {.kind = ViewKind::shapes});
  for (const ShapeRow& row : figure_data.analyses.shapes->rows)
    EXPECT_EQ(row.result.value_or(ShapeResult()).fault.empty(), (row.block.size == Dim3{4, 4}));
  EXPECT_EQ(figure_data.analyses.shapes->best()->block.size, (Dim3{4, 4}));
}

TEST(Lessons, OpenOnTheViewThatMakesTheirPoint) {
  for (const auto& [lesson, kind] : {std::pair{"k-per-thread", ViewKind::memory},
                                     {"average", ViewKind::steps},
                                     {"minimum-scan", ViewKind::steps},
                                     {"transpose", ViewKind::tiles},
                                     {"warps-and-sms", ViewKind::warps},
                                     {"vector", ViewKind::mapping}})
    EXPECT_EQ(document_of({lesson}).view.kind, kind) << lesson;
  // An option that only the mapping has asks for the mapping.
  EXPECT_EQ(document_of({"average", "--stage", "blocks"}).view.kind, ViewKind::mapping);
  EXPECT_EQ(document_of({"average", "--view", "warps", "--flat"}).view.kind, ViewKind::warps);
}

using EveryView = ::testing::TestWithParam<ViewKind>;

TEST_P(EveryView, KeepsItsTextInsideAndApart) {
  std::vector<std::vector<std::string>> launches = awkward_launches();
  for (const Lesson& lesson : built_in_lessons()) launches.push_back({lesson.name});
  launches.push_back({"transpose", "--kernel", "tiled"});
  launches.push_back({"--n", "60", "--block", "4"});
  launches.push_back({"--n", "4,3", "--block", "2,2"});
  launches.push_back({"--n", "300", "--block", "128"});
  launches.push_back({"--n", "3,3,3", "--block", "2,2,2"});
  launches.push_back({"average", "--n", "3000", "--block", "1024"});
  for (const std::vector<std::string>& options : launches) {
    Document document = document_of(options);
    const Plan plan = plan_of(document.scene);
    // A table is ten launches.
    if (GetParam() == ViewKind::shapes && std::max(plan.launch->threads(), plan.launch->data.size.volume()) > 5000)
      continue;
    SCOPED_TRACE(fmt::to_string(fmt::join(options, " ")));
    document.view = {.kind = GetParam(), .step = 7};
    const FigureData figure_data = analysed_figure_data(document.scene, document.view);
    for (const Box& box : {wide_canvas, narrow_canvas, Box{0, 0, 1114, 780}, Box{0, 0, 480, 440}})
      EXPECT_EQ(first_text_fault(layout_of(figure_data, document.view, box).figure, box, 8), "")
          << box.right << " × " << box.bottom;
    for (const Preset preset : {Preset::slide, Preset::page, Preset::column}) {
      document.figure.preset = preset;
      const Page page = lay_out_page(figure_data, listing_of(plan), document, test_fonts());
      EXPECT_EQ(first_text_fault(page.figure, {0, 0, page.size.x, page.size.y},
                                 smallest_points / page.points_per_unit - 0.01),
                "")
          << page.size.x;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Of, EveryView,
                         ::testing::Values(ViewKind::warps, ViewKind::memory, ViewKind::sms, ViewKind::steps,
                                           ViewKind::shapes),
                         [](const auto& each) {
                           return std::string(view_names[static_cast<std::size_t>(each.param)]);
                         });

}  // namespace
}  // namespace gridscope::testing
