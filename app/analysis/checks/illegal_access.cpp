#include "app/analysis/findings.hpp"
#include "app/analysis/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

void check_illegal_access(const Trace& trace, const Counts& /*counts*/, Findings& findings) {
  for (const Array& array : trace.launch->arrays) {
    const record::Fault& fault = trace.summary->faults[array.region];
    const auto threads = static_cast<Count>(fault.threads);
    if (threads == 0) continue;
    const Count lowest = array.element_at(~fault.lowest_address_inverted);
    const Count highest = array.element_at(fault.highest_address);
    const bool reads = fault.access == static_cast<std::uint64_t>(record::Access::read);
    const std::string places = lowest == highest ? element_name(array, lowest)
                                                 : element_name(array, lowest) + " to " + element_name(array, highest);
    findings.push_back(
        {.kind = "illegal-access",
         .severity = Severity::error,
         .message =
             fmt::format("{} {}{} {} {}, which has {}: {}. The first is {}. gridscope blocked the accesses; {}",
                         counted(threads, "thread"), reads ? "read" : "write", agreeing(threads, "s", ""),
                         lowest >= 0 ? "past the end of" : "outside", array.name, counted(array.elements(), "element"),
                         places, thread_name(*trace.launch, record::first_thread(fault)), blocked_access_warning),
         .line = record::first_line(fault),
         .array = array.name,
         .count = threads,
         .unit = "threads"});
  }
}

}  // namespace gridscope
