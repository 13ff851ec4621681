// What an engine stops a thread from doing, other than leaving an array.

#include "app/analysis/findings.hpp"
#include "app/analysis/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

struct FaultKind {
  record::FaultSlot slot;
  std::string_view kind;
  std::string_view deed;
};

constexpr auto fault_kinds = std::to_array<FaultKind>({
    {record::bad_pointer, "bad-pointer", "used a pointer that is in no array"},
    {record::misaligned, "misaligned", "used an address that is not a multiple of the access's size"},
    {record::division_by_zero, "division-by-zero", "divided an integer by zero"},
    {record::step_limit, "step-limit", "had not ended at the step limit, which --max-steps raises"},
    {record::failed_assertion, "assertion", "failed an assert"},
    {record::trapped, "assertion", "ran into a trap"},
});

}  // namespace

void check_faults(const Evidence& evidence, Findings& findings) {
  const Trace& trace = evidence.trace;
  for (const FaultKind& kind : fault_kinds) {
    const record::Fault& fault = trace.summary->faults[kind.slot];
    const auto threads = static_cast<Count>(fault.threads);
    if (threads == 0) continue;
    const auto& host_pointers = trace.launch->host_pointers;
    const auto host = kind.slot == record::bad_pointer ? host_pointers.find(record::region_of(fault.highest_address))
                                                       : host_pointers.end();
    const bool on_host = host != host_pointers.end();
    findings.push_back(
        {.kind = kind.kind,
         .severity = Severity::error,
         .message = fmt::format("{} {}. The first is {}.", counted(threads, "thread"),
                                on_host ? "reached for host memory through " + host->second : std::string(kind.deed),
                                thread_name(*trace.launch, record::first_thread(fault))),
         .line = record::first_line(fault),
         .array = on_host ? host->second : "",
         .count = threads,
         .unit = "threads",
         .thread = record::first_thread(fault)});
  }
}

}  // namespace gridscope
