// Where a program's allocations share one array, an engine cannot tell an access between two of them from any other.

#include <fmt/format.h>

#include <set>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

int line_of_touch(const Trace& trace, Count thread, std::size_t array, Count element) {
  const std::optional<ThreadDetail> detail = trace.detail_of(thread);
  const std::vector<Touch> touches = detail ? trace.touches(*detail, array) : std::vector<Touch>();
  const auto touch = std::ranges::find(touches, element, &Touch::element);
  return touch == touches.end() ? 0 : touch->site.line;
}

}  // namespace

void check_gap_access(const CheckInput& input, Findings& findings) {
  for (std::size_t i = 0; i < input.launch().arrays.size(); ++i) {
    const Array& array = input.launch().arrays[i];
    const PackedMarks& marks = input.trace.summary->arrays[i].marks;
    // A mark names only one of the threads that touched its element.
    std::set<Count> threads;
    bool is_exact = true;
    std::optional<Count> first;
    for (const Range& gap : array.gaps.stretches()) {
      const Range elements{ceil_div(gap.begin, array.element.bytes), gap.end / array.element.bytes};
      marks.for_each_kind(elements, [&](record::Mark kind, const Range& run) {
        if (kind == 0) return;
        first = first.value_or(run.begin);
        is_exact = is_exact && (kind & record::several_threads) == 0;
        for (Count element = run.begin; element < run.end; ++element) threads.insert(record::owner_of(marks[element]));
      });
    }
    if (!first) continue;
    const Count thread = record::owner_of(marks[*first]);
    const Count count = std::ssize(threads);
    findings.push_back({.kind = FindingKind::illegal_access,
                        .message = fmt::format(
                            "{}{} {} outside one of the allocations that are shown together as {}. The first is {}, at "
                            "{}. A real GPU may corrupt other data, crash, or seem to work.",
                            is_exact ? "" : "At least ", counted(count, "thread"), agreeing(count, "reaches", "reach"),
                            array.name, thread_name(input.launch(), thread), element_name(array, *first)),
                        .line = line_of_touch(input.trace, thread, i, *first),
                        .array = array.name,
                        .count = count,
                        .thread = thread,
                        .element = first});
  }
}

}  // namespace gridscope
