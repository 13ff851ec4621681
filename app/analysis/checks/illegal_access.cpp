#include <algorithm>

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

namespace {

/// Returns the first element outside the array that the thread tried to reach, if the thread has detail.
std::optional<Count> first_blocked(const Trace& trace, Count thread, std::size_t array) {
  const std::optional<ThreadDetail> detail = trace.detail_of(thread);
  const std::vector<Touch> touches = detail ? trace.touches(*detail, array) : std::vector<Touch>();
  const auto blocked = std::ranges::find(touches, false, &Touch::performed);
  return blocked == touches.end() ? std::nullopt : std::optional(blocked->element);
}

}  // namespace

void check_illegal_access(const CheckInput& input, Findings& findings) {
  const Trace& trace = input.trace;
  for (const Array& array : trace.launch->arrays) {
    const record::Fault& fault = trace.summary->faults[array.region];
    const Count excused = excused_by_guess(input, array);
    const Count threads = static_cast<Count>(fault.threads) - excused;
    if (threads == 0) continue;
    const ThreadTest beyond_excuse = [](record::ThreadFlags flags) {
      return is_illegal(flags) && is_out_of_bounds(flags);
    };
    const Count first = excused == 0 ? record::first_thread(fault) : input.counts.threads(beyond_excuse).first;
    const Count lowest = array.element_at(~fault.lowest_address_inverted);
    const Count highest = array.element_at(fault.highest_address);
    const bool reads = fault.access == static_cast<std::uint64_t>(record::Access::read);
    const std::string places = lowest == highest ? element_name(array, lowest)
                                                 : element_name(array, lowest) + " to " + element_name(array, highest);
    findings.push_back(
        {.kind = FindingKind::illegal_access,
         .message =
             fmt::format("{} {}{} {} {}, which has {}: {}. The first is {}. gridscope blocked the accesses; {}",
                         counted(threads, "thread"), reads ? "read" : "write", agreeing(threads, "s", ""),
                         lowest >= 0 ? "past the end of" : "outside", array.name, counted(array.elements(), "element"),
                         places, thread_name(*trace.launch, first), blocked_access_warning),
         .line = record::first_line(fault),
         .array = array.name,
         .count = threads,
         .thread = first,
         .element = first_blocked(trace, first, &array - trace.launch->arrays.data())});
  }
}

}  // namespace gridscope
