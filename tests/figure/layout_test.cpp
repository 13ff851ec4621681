#include <gmock/gmock.h>

#include <set>

#include "app/figure/focus.hpp"
#include "app/figure/go_to.hpp"
#include "app/figure/parts/inspector.hpp"
#include "app/figure/parts/listing.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

constexpr Item thread(Count number) { return {Item::Kind::thread, number}; }
constexpr Item element(Count number) { return {Item::Kind::element, number}; }

void expect_clean_text(const Scene& scene, std::mt19937& random) {
  const FigureData figure_data = figure_data_of(scene);
  for (const Box& canvas : {wide_canvas, narrow_canvas}) {
    View view;
    for (int look = 0; look < 3; ++look) {
      Layout layout = layout_of(figure_data, view, canvas);
      const Explanation explanation = explanation_of(figure_data, focus_on(figure_data, view.selected));
      Pen pen(layout.figure, test_fonts(), light_theme);
      draw_inspector(pen, explanation, {canvas.left, canvas.bottom + 10, canvas.right, canvas.bottom + 150});
      EXPECT_EQ(first_text_fault(layout.figure, {0, 0, canvas.right, canvas.bottom + 150}, 7.5), "")
          << fmt::format("{} {} {}", describe(scene), canvas.right, look);

      Figure source;
      Pen source_pen(source, test_fonts(), light_theme);
      Listing listing = listing_of(plan_of(scene));
      listing.notes.insert(explanation.notes.begin(), explanation.notes.end());
      const Box card = draw_listing(source_pen, listing, {0, 0, 408, 400});
      EXPECT_EQ(first_text_fault(source, card, 7), "") << describe(scene);

      const auto any = [&](Count end) { return static_cast<Count>(random() % end); };
      view.selected = thread(any(figure_data.launch().threads()));
      view.labels = static_cast<Labels>(any(3));
      view.cameras.fill({std::exp2(real(any(90)) / 10), {real(any(100)), real(any(100))}});
      view.orbit = {real(any(628)) / 100, real(any(300)) / 100 - 1.5, real(any(10)) / 9, real(any(10)) / 9};
    }
  }
}

TEST(Layout, NoTextOverlapsOrLeavesTheFigureOnSeededLaunches) {
  std::mt19937 random(3);
  for (int i = 0; i < 150; ++i) expect_clean_text(random_scene(random), random);
}

TEST(Layout, NoTextOverlapsOrLeavesTheFigureOnAwkwardLaunches) {
  std::mt19937 random(4);
  for (const auto& options : awkward_launches()) expect_clean_text(scene_of(options), random);
}

/// A box gets either a picture whose panels lie inside it and take the pointer, or a sentence that there is no room.
/// Returns whether it got a picture.
bool expect_figure_in(const FigureData& figure_data, const Box& box) {
  const Layout layout = layout_of(figure_data, {}, box);
  EXPECT_EQ(first_text_fault(layout.figure, box, 5), "");
  const std::string words = words_in(layout.figure);
  EXPECT_THAT(words, HasSubstr("illegal"));
  EXPECT_EQ(layout.panels.empty(), words.find("There is no room for the picture.") != std::string::npos) << words;
  for (const auto& panel : layout.panels) {
    EXPECT_FALSE(panel->box.empty());
    EXPECT_EQ(panel->box.within(box.grown(0.5)), panel->box);
  }
  const Item example = thread(figure_data.report.example);
  const bool shows_example = std::ranges::any_of(layout.panels, [&](const auto& panel) {
    const std::vector<Point> outline = panel->outline(example);
    return !outline.empty() && panel->pick(bounds_of(outline).centre()) == example;
  });
  EXPECT_EQ(shows_example, !layout.panels.empty());
  return !layout.panels.empty();
}

TEST(Layout, AnyBoxGivesAFigure) {
  for (const char* lesson : {"vector", "image", "volume"}) {
    const FigureData figure_data = figure_data_of(scene_of({lesson, "--no-guard"}));
    for (const double width : {200, 300, 480, 700}) {
      bool had_picture = false;
      for (int height = 150; height < 600; height += 7) {
        SCOPED_TRACE(fmt::format("{} in {} × {}", lesson, width, height));
        const bool has_picture = expect_figure_in(figure_data, {0, 0, width, real(height)});
        EXPECT_TRUE(has_picture || !had_picture) << "A higher box lost the picture.";
        had_picture = has_picture;
      }
      EXPECT_EQ(had_picture, width >= 300) << lesson << " " << width;
    }
  }
}

TEST(Layout, TheFoldKeepsBothSidesOfEachBoundary) {
  const auto texts_of = [](const std::vector<std::string>& options, const Box& canvas) {
    std::vector<std::string> texts;
    for (const Element& each : layout_of(figure_data_of(scene_of(options)), {}, canvas).figure) {
      if (const auto* text = std::get_if<Text>(&each)) texts.push_back(plain(*text));
    }
    return texts;
  };
  EXPECT_THAT(texts_of({}, wide_canvas),
              IsSupersetOf({"255", "256", "511", "512", "767", "768", "231", "232", "999", "1000", "1023"}));
  EXPECT_THAT(texts_of({"--n", "1000001", "--grid", "9000"}, narrow_canvas),
              IsSupersetOf({"1000000", "1000001", "i < n is false"}));
  EXPECT_THAT(texts_of({"--grid", "3"}, narrow_canvas),
              IsSupersetOf({"767", "768", "999", "n = 1000", "never written, or read"}));
}

TEST(Layout, CellsShowWhatPlainEnumerationGives) {
  std::mt19937 random(5);
  for (int i = 0; i < 60; ++i) {
    const Scene scene = random_scene(random);
    const FigureData figure_data = figure_data_of(scene);
    const Enumeration expected = enumerate(scene);
    for (Count number = 0; number < std::ssize(expected.writers); ++number) {
      const std::vector<Count>& writers = expected.writers[number];
      const Plane& threads = figure_data.planes->threads;
      const CellCode owners =
          writers.empty() ? cell::unwritten : threads.at(threads.tiling.spot_of(writers[0])) & cell::any_hue;
      ASSERT_EQ(code_of(figure_data.trace, *figure_data.main_shown(), {number, number + 1}),
                owners | (writers.size() > 1 ? cell::several : 0))
          << describe(scene);
    }
    const Plane& plane = figure_data.planes->threads;
    std::vector<CellCode> codes(plane.tiling.count);
    for (Count thread = 0; thread < plane.tiling.count; ++thread)
      codes[thread] = plane.at(plane.tiling.spot_of(thread));
    EXPECT_EQ(std::ranges::count_if(codes, [](CellCode code) { return (code & cell::filtered) != 0; }),
              expected.counts.at("threads/filtered"));
    EXPECT_EQ(std::ranges::count_if(codes, [](CellCode code) { return (code & cell::illegal) != 0; }),
              expected.counts.at("threads/illegal_access"));
  }
}

TEST(Layout, OneBadThreadInMillionsIsInTheWholePicture) {
  const Scene scene = scene_of_source(R"(__global__ void k(int* p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  p[i - (i == 1234567) * 9999999] = 1;
})",
                                      4'096'000, 256, 16'000);
  Count marked = 0;
  Count rings = 0;
  for (const Element& each : layout_of(figure_data_of(scene)).figure) {
    if (const auto* rect = std::get_if<Rect>(&each); rect != nullptr && rect->radius == 8 && rect->box.width() < 17)
      ++rings;
    const auto* cells = std::get_if<Cells>(&each);
    if (cells == nullptr || cells->style != CellStyle::field) continue;
    marked += std::ranges::count_if(cells->codes, [](CellCode code) { return (code & cell::illegal) != 0; });
  }
  EXPECT_EQ(marked, 1);
  EXPECT_EQ(rings, 1);
}

TEST(Layout, PointingAtACellPicksItAndZoomingKeepsItUnderThePointer) {
  for (const auto& options : {std::vector<std::string>{"--n", "5000000"},
                              {"--block", "8,4,2", "--grid", "3,3,2"},
                              {"--n", "1920,1080"},
                              {"--n", "30,20,50"}}) {
    const FigureData figure_data = figure_data_of(scene_of(options));
    const Item item = thread(figure_data.launch().threads() * 5 / 7);
    const std::size_t plane = figure_data.launch().data.rank == 2 ? 0 : 1;
    View view;
    const Point pointer = bounds_of(layout_of(figure_data).panels[plane]->outline(item)).centre();
    for (int step = 0; step < 14; ++step) {
      view.camera(CameraId::threads) = layout_of(figure_data, view).panels[plane]->moved(pointer, 2, {});
    }
    const Layout closest = layout_of(figure_data, view);
    const std::vector<Point> outline = closest.panels[plane]->outline(item);
    ASSERT_FALSE(outline.empty()) << options.back();
    EXPECT_GT(bounds_of(outline).height(), 60);
    EXPECT_EQ(closest.panels[plane]->pick(bounds_of(outline).centre()), item);
  }
}

TEST(Layout, TheCutAwayShowsAThreadInside) {
  const FigureData figure_data = figure_data_of(scene_of({"--n", "3,3,3", "--block", "3,3,3"}));
  const auto picks = [&](double cut_away) {
    const Layout layout = layout_of(figure_data, {.orbit = {.cut_away = cut_away}});
    std::set<Count> threads;
    for (int y = 0; y < 650; y += 4) {
      for (int x = 0; x < 550; x += 4)
        threads.insert(layout.panels[0]->pick({real(x), real(y)}).value_or(thread(0)).number);
    }
    return threads;
  };
  // Of a cube of 27, three sides show 19. The cut removes the near 8, and shows the three walls behind them.
  EXPECT_EQ(picks(0).size(), 19U);
  EXPECT_FALSE(picks(0).contains(Dim3{3, 3, 3}.number({1, 2, 1})));
  EXPECT_TRUE(picks(1).contains(Dim3{3, 3, 3}.number({1, 2, 1})));
  EXPECT_FALSE(picks(1).contains(Dim3{3, 3, 3}.number({1, 1, 1})));
}

TEST(GoTo, TakesAnIndexAPlaceOrABlockAndThread) {
  const FigureData vector = figure_data_of(scene_of({}));
  EXPECT_EQ(item_named(vector, "999"), element(999));
  EXPECT_EQ(item_named(vector, "C[7]"), element(7));
  EXPECT_EQ(item_named(vector, "1,000"), thread(1000));
  EXPECT_EQ(item_named(vector, "3:232"), thread(1000));
  EXPECT_THAT(complaint_of([&] { item_named(vector, "4:0"); }), HasSubstr("no block 4: the last is 3"));
  EXPECT_THAT(complaint_of([&] { item_named(vector, "1024"); }), HasSubstr("1,024"));
  const FigureData image = figure_data_of(scene_of({"image", "--n", "14,10"}));
  EXPECT_EQ(item_named(image, "15, 2"), thread(3 * 16 + 2 * 4 + 3));
  EXPECT_EQ(item_named(image, "(3, 0):(3, 2)"), thread(3 * 16 + 2 * 4 + 3));
}

TEST(GoTo, NeverTakesOneArrayForAnother) {
  const FigureData vector = figure_data_of(scene_of({}));
  const auto complaint = [&](const char* text) { return complaint_of([&] { item_named(vector, text); }); };
  EXPECT_EQ(complaint("typo[5]"), "There is no array named 'typo'. The kernel has A, B and C.");
  for (const char* text : {"c[5]", "n[5]", "CC[5]", "A B[5]"})
    EXPECT_THAT(complaint(text), HasSubstr("no array named"));
  EXPECT_EQ(complaint("A[1000]"), "There is no A[1000]: A has 1,000 elements.");
  EXPECT_EQ(item_named(vector, " B [999] "), (Item{Item::Kind::element, 999, "B"}));
  const FigureData bare = figure_data_of(scene_of_source("__global__ void k() {}", 4, 4, 1));
  EXPECT_THAT(complaint_of([&] { item_named(bare, "a[1]"); }), HasSubstr("The kernel has no arrays."));
}

}  // namespace
}  // namespace gridscope::testing
