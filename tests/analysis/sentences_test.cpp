#include <gmock/gmock.h>

#include "app/analysis/text/explanation.hpp"
#include "app/analysis/text/launch_code.hpp"
#include "tests/support/launches.hpp"
#include "tests/support/sample_kernels.hpp"

namespace gridscope::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

std::string title_of(const Scene& scene) { return text_of(run_of(scene).report.headline.title); }

TEST(Headline, SaysWhatHappened) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"--n", "1023"}, "1 out-of-bounds thread, filtered by i < n"},
      {{"--n", "10", "--block", "2"}, "An exact fit: 10 threads for 10 elements, none out of bounds"},
      {{"--no-guard"}, "24 out-of-bounds threads run unchecked and write past the end of C"},
      {{"--n", "1023", "--no-guard"}, "1 out-of-bounds thread runs unchecked and writes past the end of C"},
      {{"--n", "10", "--set", "n=40"}, "30 out-of-bounds threads pass the check and write past the end of C"},
      {{"--array", "A=990"}, "10 threads read past the end of A"},
      {{"--grid", "3"}, "232 elements of C are never written: the grid has too few threads"},
      {{"image", "--n", "14,10", "--no-guard"},
       "52 out-of-bounds threads run unchecked: 34 write past the end, 18 into the next row"},
      // Threads 2 and 3 of a row land one row down, but threads 4 to 7 further.
      {{"--n", "2,8", "--block", "8,8", "--no-guard"},
       "48 out-of-bounds threads run unchecked: 12 write past the end, 36 into the wrong element"},
      {{"--n", "4,4", "--block", "4,4,2"}, "Threads race on 16 elements of P"},
      {{"--n", "8,8", "--block", "8,2", "--grid", "1"}, "48 elements of P are never written: the grid has no y axis"},
      {{"volume"}, "468 out-of-bounds threads, filtered by x < nx && y < ny && z < nz"}};
  for (const auto& [options, title] : cases) EXPECT_EQ(title_of(scene_of(options)), title);
  EXPECT_THAT(
      run_of(scene_of({"--no-guard"})).report.headline.detail,
      EndsWith("gridscope blocked the illegal accesses; a real GPU may corrupt other data, crash, or seem to work."));
}

TEST(Headline, NamesAConditionOnlyIfThatStoppedThemAll) {
  const std::string start = "__global__ void k(int* p, int n) {\n  int i = threadIdx.x;\n  if (i >= n) return;\n";
  EXPECT_EQ(title_of(scene_of_source(start + "  p[i] = 1;\n}", 6, 8, 1)),
            "2 out-of-bounds threads, filtered by i >= n");
  EXPECT_EQ(title_of(scene_of_source(start + "  if (i > 0 && i < n - 1) p[i] = 1;\n}", 6, 8, 1)),
            "4 threads touch no global memory");
}

TEST(Uncovered, IsOnlyANoteWhereItLooksMeant) {
  const auto severity = [](Scene scene) {
    scene.shared_bytes = 256;
    return run_of(scene).report.findings.at(0).severity;
  };
  EXPECT_EQ(severity(scene_of({"--grid", "3"})), Severity::warning);
  EXPECT_EQ(severity(scene_of_source(reduction_kernel, 128, 64, 2)), Severity::note);
  EXPECT_EQ(severity(scene_of_source(histogram_kernel, 128, 64, 2)), Severity::note);
  EXPECT_EQ(severity(scene_of_source("__global__ void k(int* p) { p[threadIdx.x + 1] = 1; }", 8, 6, 1)),
            Severity::note);
}

TEST(Explanation, PutsTheThreadsNumbersIntoTheSource) {
  const Explanation explanation = explain_thread(run_of(scene_of({})).trace, 1000);
  EXPECT_EQ(explanation.title, "Thread 232 of block 3");
  EXPECT_EQ(text_of(explanation.formulas.at(0).with_numbers), "3 * 256 + 232");
  EXPECT_EQ(text_of(explanation.verdict), "1000 < 1000 is false, so this thread touches no memory.");
  EXPECT_EQ(explanation.notes.at(4).texts[0], "i = 1000");
  EXPECT_EQ(explanation.notes.at(5).texts[0], "1000 < 1000 false");
  EXPECT_EQ(explanation.notes.at(6).texts[0], "skipped");
}

TEST(Explanation, QuotesThePartOfAConditionThatFailed) {
  const Trace trace = run_of(scene_of({"volume"})).trace;
  const Explanation explanation = explain_thread(trace, trace.launch->thread_number({0, 1, 0}, {1, 3, 2}));
  EXPECT_EQ(text_of(explanation.formulas.at(3).with_numbers), "(2 * 6 + 7) * 10 + 1");
  EXPECT_THAT(text_of(explanation.verdict), HasSubstr("7 < 6 is false"));
}

TEST(Explanation, NamesTheOtherWriter) {
  const Trace trace = run_of(scene_of({"image", "--n", "14,10", "--no-guard"})).trace;
  EXPECT_EQ(text_of(explain_thread(trace, trace.launch->thread_number({3, 0, 0}, {3, 2, 0})).verdict),
            "col = 15 is outside the data, so the write lands on P[43] (row 3, column 1), which thread (1, 3) of block "
            "(0, 0) also writes.");
  EXPECT_EQ(text_of(explain_thread(trace, 13).verdict),
            "This thread writes P[43]. So does thread (3, 2) of block (3, 0).");
}

TEST(Listing, EndsWithTheLaunchAsHostCode) {
  const Scene scene = scene_of({"--n", "76,62"});
  const Listing listing = listing_of(plan_of(scene));
  EXPECT_THAT(listing.text, EndsWith("}\n\ndim3 block(16, 16);\ndim3 grid((width+15)/16,\n          (height+15)/16);\n"
                                     "scale<<<grid, block>>>(P, width, height);\n"));
  EXPECT_EQ(listing.notes.begin()->second.texts[0], "5");
}

}  // namespace
}  // namespace gridscope::testing
