// This check reports what an engine stops a thread from doing, except accesses outside an array.

#include "app/analysis/findings.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {
namespace {

struct FaultKind {
  record::FaultSlot slot;
  FindingKind kind;
  std::string_view action;
};

constexpr auto fault_kinds = std::to_array<FaultKind>({
    {record::bad_pointer, FindingKind::bad_pointer, "used a pointer that is in no array"},
    {record::bad_function, FindingKind::bad_pointer, "called a pointer that leads to no __device__ function"},
    {record::bad_free, FindingKind::bad_free,
     "freed a pointer that malloc or new did not give, or that was freed already"},
    {record::misaligned, FindingKind::misaligned, "used an address that is not a multiple of the access's size"},
    {record::division_by_zero, FindingKind::division_by_zero, "divided an integer by zero"},
    {record::step_limit, FindingKind::step_limit, "had not ended at the step limit, which --max-steps raises"},
    {record::endless_loop, FindingKind::step_limit,
     "went round a loop that never ends, as a whole turn changed nothing that its test depends on"},
    {record::stack_overflow, FindingKind::illegal_access, "ran out of stack in a recursion that goes too deep"},
    {record::failed_assertion, FindingKind::assertion, "failed an assert"},
    {record::trapped, FindingKind::assertion, "ran into a trap"},
});

bool is_only_long(const Trace& trace, int line) {
  return trace.launch->assumed && trace.launch->max_steps == default_max_steps &&
         std::ranges::any_of(trace.program->code.instructions,
                             [&](const Instruction& each) { return each.line == line && each.loop == Loop::bounded; });
}

}  // namespace

void check_faults(const CheckInput& input, Findings& findings) {
  const Trace& trace = input.trace;
  for (const FaultKind& kind : fault_kinds) {
    const record::Fault& fault = trace.summary->faults[kind.slot];
    const auto threads = static_cast<Count>(fault.threads);
    if (threads == 0) continue;
    const auto& strays = trace.launch->stray_pointers;
    const auto stray =
        kind.slot == record::bad_pointer ? strays.find(record::region_of(fault.highest_address)) : strays.end();
    const std::string pointer = stray == strays.end() ? "" : stray->second.name;
    const std::string action = pointer.empty() ? std::string(kind.action)
                                               : fmt::format("reached for {} memory through {}",
                                                             stray->second.freed ? "freed" : "host", pointer);
    findings.push_back({.kind = kind.kind,
                        .message = fmt::format("{} {}. The first is {}.", counted(threads, "thread"), action,
                                               thread_name(*trace.launch, record::first_thread(fault))),
                        .line = record::first_line(fault),
                        .array = pointer,
                        .count = threads,
                        .thread = record::first_thread(fault)});
    if (kind.slot == record::step_limit && is_only_long(trace, findings.back().line))
      doubt(findings.back(), "The loop does end, but it is too long to check in a launch that nobody asked for.");
  }
}

}  // namespace gridscope
