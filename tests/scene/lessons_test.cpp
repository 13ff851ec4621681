// Each lesson and each of its experiments, against counts worked out by hand.

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "app/platform/files.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/pictures.hpp"

namespace gridscope::testing {
namespace {

using ::testing::HasSubstr;

/// "1024 threads, 24 filtered", then each error and warning with its count. A launch that is refused gives the reason.
std::string outcome_of(const Scene& scene) {
  try {
    if (const Plan plan = plan_of(scene); plan.refusal) return plan.refusal->reason;
  } catch (const CompileError& error) {
    return error.diagnostics.at(0).message;
  }
  const LaunchRun run = run_of(scene);
  std::string text =
      fmt::format("{} threads, {} filtered", run.trace.launch->threads(), run.report.counts.threads(is_filtered).count);
  for (const Finding& finding : run.report.findings) {
    if (finding.severity != Severity::note || finding.kind == FindingKind::assumed_size)
      text += fmt::format("; {} {} {}", finding.kind, finding.array, finding.count);
  }
  return text;
}

Scene experiment(std::string_view lesson, std::size_t number) {
  return load_document(lesson).guide.experiments.at(number).slide.scene;
}

/// Each lesson has an outcome for each of its experiments, in order. An empty one is too slow to run here.
using Outcomes = std::map<std::string_view, std::vector<std::string>>;

Outcomes outcomes_of_first_lessons() {
  const std::string fits = "1024 threads, 24 filtered";
  const std::string spare = "12 threads, 2 filtered";
  return {
      {"hello", {"4 threads, 0 filtered", "4 threads, 0 filtered", "16 threads, 0 filtered"}},
      {"from-a-loop",
       {"6 threads, 0 filtered", "6 threads, 0 filtered; uncovered C 3; race C 3", "6 threads, 0 filtered"}},
      {"fill", {"10 threads, 0 filtered", "2 threads, 0 filtered; uncovered a 8", "12 threads, 2 filtered"}},
      {"vector", {fits, "1024 threads, 0 filtered", "110 threads, 9 filtered"}},
      {"rounding-up", {spare, spare, spare, spare, "8 threads, 0 filtered; uncovered C 2"}},
      {"no-check",
       {"1024 threads, 0 filtered; illegal-access A 24; illegal-access B 24; illegal-access C 24",
        "1024 threads, 0 filtered", fits}},
      {"only-threadidx", {"1024 threads, 0 filtered; uncovered C 744; race C 256", "256 threads, 56 filtered", fits}},
      {"bytes-for-length",
       {"256 threads, 216 filtered; illegal-access A 30; illegal-access B 30; illegal-access C 30",
        "256 threads, 246 filtered"}},
      {"host-pointer", {"8 threads, 0 filtered; bad-pointer A 8", "8 threads, 0 filtered"}},
      {"limits",
       {"3072 threads, 0 filtered", "A block can have at most 1,024 threads, and this one has 1,025.",
        "A block can have at most 1,024 threads, and this one has 32 × 33 = 1,056.",
        "blockDim.z is 65, and can be at most 64.", "gridDim.x is 0, and must be at least 1."}},
      {"image", {"64 threads, 22 filtered", "17920 threads, 2920 filtered", "5120 threads, 408 filtered"}},
      {"2d-rounding", {"100 threads, 0 filtered; uncovered P 50", "200 threads, 50 filtered"}},
      {"row-major", {"192 threads, 52 filtered", "192 threads, 0 filtered; illegal-access P 34; race P 18"}},
      {"greyscale", {"5120 threads, 408 filtered", "32 threads, 8 filtered", "5120 threads, 408 filtered"}},
      {"blur",
       {"5120 threads, 408 filtered", "5120 threads, 408 filtered", "3072 threads, 0 filtered; uncovered out 1640",
        "5120 threads, 408 filtered"}},
  };
}

Outcomes outcomes_of_later_lessons() {
  return {
      {"spmv", {"8 threads, 2 filtered", "32 threads, 0 filtered", "256 threads, 0 filtered"}},
      // Every cell of both tiles is read by a thread other than the one that loads it again.
      // At 10 × 10, only the 2 × 2 threads beyond both edges neither load nor store.
      {"tiled-matmul",
       {"144 threads, 0 filtered", "144 threads, 0 filtered", "144 threads, 4 filtered", "4096 threads, 0 filtered",
        "144 threads, 0 filtered; race As 16; race Bs 16"}},
      // The first and last thread along each axis lie outside the data: 24² − 22² and 48² − 46².
      {"tiled-convolution", {"576 threads, 92 filtered", "576 threads, 92 filtered", "2304 threads, 188 filtered"}},
      // Of the seven bins, 5 get two letters from one block.
      {"histogram",
       {"48 threads, 0 filtered", "48 threads, 0 filtered", "4096 threads, 0 filtered",
        "48 threads, 0 filtered; race own 5"}},
      {"reduction",
       {"16 threads, 0 filtered", "16 threads, 0 filtered", "128 threads, 0 filtered", "12 threads, 0 filtered"}},
      // s[0] is never overwritten, and s[7] is nobody's left neighbour.
      {"scan", {"8 threads, 0 filtered", "8 threads, 0 filtered", "8 threads, 0 filtered; race s 6"}},
      {"volume", {"768 threads, 468 filtered", "300 threads, 0 filtered"}},
      {"flat", std::vector<std::string>(9, "16 threads, 2 filtered")},
      {"k-per-thread",
       {"64 threads, 0 filtered", "8 threads, 0 filtered", "64 threads, 0 filtered", "64 threads, 0 filtered",
        "64 threads, 0 filtered"}},
      {"matrix-product", {"64 threads, 28 filtered", "12544 threads, 2544 filtered", ""}},
      {"smoothing",
       {"16 threads, 0 filtered", "16 threads, 0 filtered", "16 threads, 0 filtered; illegal-access in 2",
        "16 threads, 0 filtered; race out 16"}},
      // Without the barrier, the sums in s[1], s[2] and s[3] are read by a thread other than the one that makes them.
      {"average",
       {"16 threads, 0 filtered", "16 threads, 0 filtered", "1024 threads, 24 filtered",
        "16 threads, 0 filtered; illegal-access s 16", "16 threads, 0 filtered; race s 3"}},
      // s[0] is never overwritten, and s[11] is nobody's left neighbour.
      {"minimum-scan", {"12 threads, 0 filtered", "16 threads, 0 filtered", "12 threads, 0 filtered; race s 10"}},
      // In the lower blocks, of 8 rows, 24 × 24 threads neither load nor store. The tile's diagonal has one thread.
      {"transpose",
       {"32 threads, 0 filtered", "4096 threads, 1536 filtered", "4096 threads, 1152 filtered",
        "4096 threads, 1152 filtered", "4096 threads, 1152 filtered", "4096 threads, 1152 filtered; race tile 992"}},
      {"forgotten-memset", {"12 threads, 0 filtered; uninitialized-read counts 12", "12 threads, 0 filtered"}},
      {"missing-wait", {"12 threads, 2 filtered", "12 threads, 2 filtered"}},
      {"wrong-mask",
       {"32 threads, 0 filtered; bad-mask  16", "32 threads, 0 filtered", "32 threads, 0 filtered; bad-mask  20"}},
      {"functions-and-ptx",
       {"4 threads, 0 filtered", R"(calling a __host__ function("cube") from a __global__ function is not allowed)",
        R"(a __global__ function must have a void return type)"}},
      {"warps-and-sms",
       {"64 threads, 16 filtered", "192 threads, 144 filtered", "100 threads, 52 filtered",
        "5120 threads, 408 filtered", "134400 threads, 0 filtered", "134400 threads, 0 filtered"}},
  };
}

Outcomes expected_outcomes() {
  Outcomes outcomes = outcomes_of_first_lessons();
  outcomes.merge(outcomes_of_later_lessons());
  return outcomes;
}

TEST(Lessons, EachExperimentHasItsCounts) {
  const Outcomes outcomes = expected_outcomes();
  for (const std::string_view name : lesson_names) {
    const Document lesson = load_document(name);
    const std::vector<std::string>& expected = outcomes.at(name);
    ASSERT_EQ(lesson.guide.experiments.size(), expected.size()) << name;
    EXPECT_FALSE(lesson.guide.notice.empty()) << name;
    EXPECT_EQ(std::ranges::count(lesson.guide.experiments, lesson.scene,
                                 [](const Experiment& each) { return each.slide.scene; }) > 0,
              true)
        << name;
    EXPECT_EQ(read_scene(scene_text(lesson), "saved"), lesson) << name;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (expected[i].empty()) continue;
      EXPECT_EQ(outcome_of(lesson.guide.experiments[i].slide.scene), expected[i]) << name << " " << i;
    }
  }
}

TEST(Lessons, WarpsAndLinesAreAsTheirNotesSay) {
  EXPECT_EQ(run_of(load_lesson("vector")).report.counts.divergent_warps, 1);
  EXPECT_EQ(run_of(experiment("image", 2)).report.counts.divergent_warps, 31);
  EXPECT_EQ(plan_of(experiment("image", 2)).launch->warps(), 160);
  EXPECT_EQ(plan_of(experiment("matrix-product", 2)).launch->threads(), 1008 * 1008);
  const LaunchRun hello = run_of(experiment("hello", 2));
  ASSERT_EQ(hello.trace.summary->printed.size(), 16);
  EXPECT_EQ(hello.trace.summary->printed[6].text, "Hello from block 1, thread 2\n");
}

TEST(Lessons, TheKernelsWorkOutWhatTheyClaim) {
  const Trace average = run_of(experiment("average", 2)).trace;
  const std::vector<double> numbers = values_of(average, "in");
  const std::vector<double> parts = values_of(average, "part");
  EXPECT_NEAR(std::reduce(parts.begin(), parts.end()), std::reduce(numbers.begin(), numbers.end()) / 1000, 1e-4);

  const Trace scan = run_of(load_lesson("minimum-scan")).trace;
  std::vector<double> least = values_of(scan, "in");
  std::inclusive_scan(least.begin(), least.end(), least.begin(), std::ranges::min);
  EXPECT_EQ(values_of(scan, "out"), least);

  const Trace product = run_of(load_lesson("matrix-product")).trace;
  const std::vector<double> a = values_of(product, "A");
  const std::vector<double> b = values_of(product, "B");
  std::vector<double> c(36);
  for (int i = 0; i < 216; ++i) c[i / 6] += a[i / 36 * 6 + i % 6] * b[i % 6 * 6 + i / 6 % 6];
  EXPECT_EQ(values_of(product, "C"), c);

  for (const std::size_t version : {1, 3, 4}) {
    const Trace transpose = run_of(experiment("transpose", version)).trace;
    const std::vector<double> in = values_of(transpose, "in");
    std::vector<double> out(in.size());
    for (std::size_t i = 0; i < in.size(); ++i) out[i % 64 * 40 + i / 64] = in[i];
    EXPECT_EQ(values_of(transpose, "out"), out);
  }
}

TEST(Lessons, TheSharedMemoryKernelsWorkOutWhatTheyClaim) {
  const Trace tiled = run_of(experiment("tiled-matmul", 2)).trace;
  const std::vector<double> a = values_of(tiled, "A");
  const std::vector<double> b = values_of(tiled, "B");
  std::vector<double> c(100);
  for (int i = 0; i < 1000; ++i) c[i / 10] += a[i / 100 * 10 + i % 10] * b[i % 10 * 10 + i / 10 % 10];
  EXPECT_EQ(values_of(tiled, "C"), c);

  const Trace convolution = run_of(load_lesson("tiled-convolution")).trace;
  const std::vector<double> in = values_of(convolution, "in");
  std::vector<double> out(in.size());
  for (int i = 0; i < 18 * 18 * 9; ++i) {
    const int x = i / 9 % 18 + i % 3 - 1, y = i / 9 / 18 + i % 9 / 3 - 1;
    if (x >= 0 && x < 18 && y >= 0 && y < 18)
      out[i / 9] += in[y * 18 + x] * (i % 3 == 1 ? 2 : 1) * (i % 9 / 3 == 1 ? 2 : 1);
  }
  EXPECT_EQ(values_of(convolution, "out"), out);

  std::vector<double> bins(7);
  for (const char letter : std::string_view("manyhandsmakelightworkifalltakegoodturn")) ++bins[(letter - 'a') / 4];
  for (const std::size_t version : {0, 1}) {
    EXPECT_EQ(values_of(run_of(experiment("histogram", version)).trace, "bins"), bins);
    EXPECT_EQ(values_of(run_of(experiment("reduction", version)).trace, "sums"), std::vector<double>{80});
    EXPECT_THAT(values_of(run_of(experiment("scan", version)).trace, "out"),
                ::testing::ElementsAre(3, 4, 8, 9, 14, 23, 25, 31));
  }
  EXPECT_EQ(values_of(run_of(load_lesson("spmv")).trace, "y").front(), 2 * 1 + 1 * 4);
}

TEST(Lessons, NoTextIsClippedOrOverlaps) {
  for (const auto& [name, outcomes] : expected_outcomes()) {
    const Document lesson = load_document(name);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].find(" filtered") == std::string::npos) continue;
      const Slide& slide = lesson.guide.experiments[i].slide;
      const FigureData figure_data = slide.view.kind == ViewKind::tiles ? analysed_figure_data(slide.scene, slide.view)
                                                                        : figure_data_of(slide.scene);
      for (const Box& box : {wide_canvas, narrow_canvas})
        EXPECT_EQ(first_text_fault(layout_of(figure_data, slide.view, box).figure, box, 8), "") << name << " " << i;
    }
  }
}

TEST(Lessons, AFolderIsListedInGroupsWithItsFaults) {
  const ScratchFolder folder;
  write_file(folder.path() / "1.toml", "format = 2\ntitle = 'One'\ngroup = 'Week 1'\n");
  write_file(folder.path() / "2.cu", "__global__ void k() {}");
  write_file(folder.path() / "3.toml", "format = 2\ntitle = 'Three'\ngroup = 'Week 1'\n");
  write_file(folder.path() / "4.toml", "format = 2\n[[experiment]]\nlaunch = { n = 4 }\n");
  write_file(folder.path() / "notes.txt", "");
  const std::vector<Lesson> lessons = lessons_in(folder.path());
  ASSERT_EQ(lessons.size(), 4);
  EXPECT_EQ(lessons[1].document.scene.title, "Three");
  EXPECT_EQ(lessons[2].document.guide.group, folder.path().filename());
  EXPECT_THAT(lessons[3].problem, HasSubstr("needs a label"));
  EXPECT_THAT(gridscope({"lessons", folder.path().string()}).out, HasSubstr("3.toml  Three\n"));
}

using LessonsOnEngine = OnEngine;

TEST_P(LessonsOnEngine, AgreeWithTheCpuEngine) {
  CpuEngine cpu;
  for (const auto& [name, outcomes] : expected_outcomes()) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].find(" filtered") == std::string::npos) continue;
      const Plan plan = plan_of(experiment(name, i));
      // The recorder is slow when it is itself interpreted.
      if (GetParam() != EngineKind::gpu && (i > 0 || plan.launch->threads() > 1200)) continue;
      // The values that atomics find depend on their order too.
      const bool races = outcomes[i].find("race") != std::string::npos || !plan.program->summed_into.empty();
      EXPECT_EQ(first_difference(trace_on(cpu, plan), trace_of(plan), !races), "") << name << " " << i;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, LessonsOnEngine, ::testing::Values(EngineKind::recorder_on_cpu, EngineKind::gpu),
                         OnEngine::name);

}  // namespace
}  // namespace gridscope::testing
