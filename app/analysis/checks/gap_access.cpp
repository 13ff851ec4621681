// Where a program's allocations or the pieces of the heap share one array, an engine cannot tell an access between two
// of them from any other.

#include <fmt/format.h>

#include <set>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/program/heap.hpp"

namespace gridscope {
namespace {

int line_of_touch(const Trace& trace, Count thread, std::size_t array, Count element) {
  const std::optional<ThreadDetail> detail = trace.detail_of(thread);
  const std::vector<Touch> touches = detail ? trace.touches(*detail, array) : std::vector<Touch>();
  const auto touch = std::ranges::find(touches, element, &Touch::element);
  return touch == touches.end() ? 0 : touch->site.line;
}

Count word_at(const Trace& trace, std::size_t array, Count offset) {
  std::uint64_t word = 0;
  for (Count byte = sizeof word; byte-- > 0;) word = word << 8 | trace.final_bits(array, offset + byte);
  return static_cast<Count>(word);
}

Ranges gaps_of_heap(const Trace& trace, std::size_t array) {
  const Count used = word_at(trace, array, 0);
  if (used < 0 || used > heap::bytes - heap::first_piece)
    throw Error("The kernel's malloc and new take over {} in all, which is what gridscope has for them.",
                bytes_text(heap::bytes));
  Ranges gaps;
  for (Count piece = heap::first_piece; piece < heap::first_piece + used;) {
    // An overrun of the last piece may have spoiled this size. That overrun has crossed a gap already.
    const Count size = word_at(trace, array, piece);
    if (size < 0 || size > used) break;
    gaps.add(Range{piece + heap::header_bytes + size, piece + heap::piece_bytes(size)});
    piece += heap::piece_bytes(size);
  }
  return gaps;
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
    const bool is_heap = array.region == record::heap_region;
    const Ranges gaps = is_heap ? gaps_of_heap(input.trace, i) : array.gaps;
    for (const Range& gap : gaps.stretches()) {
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
    findings.push_back(
        {.kind = FindingKind::illegal_access,
         .message = fmt::format("{}{} {} {}. The first is {}. {}", is_exact ? "" : "At least ",
                                counted(count, "thread"), agreeing(count, "reaches", "reach"),
                                is_heap ? "past the end of memory from malloc or new"
                                        : "outside one of the allocations that are shown together as " + array.name,
                                thread_name(input.launch(), thread), capitalised(std::string(blocked_access_warning))),
         .line = line_of_touch(input.trace, thread, i, *first),
         .array = array.name,
         .count = count,
         .thread = thread,
         .element = first});
  }
}

}  // namespace gridscope
