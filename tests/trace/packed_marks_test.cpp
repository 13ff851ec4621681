#include "app/trace/packed_marks.hpp"

#include <numeric>
#include <random>

#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

using record::Access;
using record::Mark;
using record::page_size;

PackedMarks packed(const std::vector<Mark>& marks) {
  PackedMarks result(std::ssize(marks));
  std::vector<Count> pages(ceil_div(std::ssize(marks), page_size));
  std::iota(pages.begin(), pages.end(), 0);
  const auto describe = [&](Count page, PackedMarks::PageWriter& writer) {
    for (Count i = page * page_size; i < std::min((page + 1) * page_size, std::ssize(marks)); ++i) writer.add(marks[i]);
  };
  result.describe(pages, describe, {});
  result.finish();
  return result;
}

/// Returns stretches of all lengths, whose owners stay, rise, fall or leap, from the first thread to the last that
/// there can be.
std::vector<Mark> random_marks(std::mt19937_64& random) {
  std::vector<Mark> marks;
  while (marks.size() < 5 * page_size) {
    const auto access = static_cast<Access>(random() % 4);
    const Count length = 1 + static_cast<Count>(random() % std::array{2, 40, 9000}[random() % 3]);
    const Count step = std::array{0, 1, 1, -1, 7}[random() % 5];
    const Count first =
        std::array{Count{0}, Count{1} << 31, max_threads - 70'000}[random() % 3] + (step < 0 ? length : 0);
    const Mark flags = random() % 2 * (random() % 16);
    for (Count i = 0; i < length; ++i)
      marks.push_back(access == Access::none ? 0 : record::claim(access, first + i * step) | flags);
  }
  return marks;
}

TEST(PackedMarks, GiveBackWhatWentInByPlaceByRunAndByKind) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 40; ++round) {
    const std::vector<Mark> marks = random_marks(random);
    const PackedMarks result = packed(marks);
    ASSERT_EQ(unpacked(result), marks);
    const Range part{static_cast<Count>(random() % page_size),
                     std::ssize(marks) - static_cast<Count>(random() % page_size)};
    std::vector<Mark> by_run;
    result.for_each_run(part, [&](const MarkRun& run) {
      for (Count i = 0; i < run.end - run.begin; ++i)
        by_run.push_back(record::with_later_owner(run.first, run.rises ? i : 0));
    });
    std::vector<Mark> expected(marks.begin() + part.begin, marks.begin() + part.end);
    ASSERT_EQ(by_run, expected);
    std::vector<Mark> kinds;
    result.for_each_kind(part,
                         [&](Mark kind, const Range& run) { kinds.insert(kinds.end(), run.end - run.begin, kind); });
    std::ranges::transform(expected, expected.begin(), record::kind_of);
    ASSERT_EQ(kinds, expected);
    EXPECT_EQ(result.find(part, record::was_written).value_or(part.end) - part.begin,
              std::ranges::find_if(expected, record::was_written) - expected.begin());
  }
}

TEST(PackedMarks, KeepThreadZerosWriteApartFromAnUntouchedPlaceBeforeIt) {
  const std::vector<Mark> marks = {0, record::claim(Access::write, 0), 0};
  EXPECT_EQ(unpacked(packed(marks)), marks);
}

TEST(PackedMarks, TakeNextToNothingForOneToOneAndEightBytesAPlaceAtWorst) {
  std::vector<Mark> marks(256 * page_size);
  for (Count i = 0; i < std::ssize(marks); ++i) marks[i] = record::claim(Access::write, i);
  EXPECT_LT(packed(marks).bytes(), std::ssize(marks) / 200);
  std::ranges::shuffle(marks, std::mt19937(1));
  EXPECT_LT(packed(marks).bytes(), std::ssize(marks) * 803 / 100);
}

}  // namespace
}  // namespace gridscope::testing
