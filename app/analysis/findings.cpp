#include "app/analysis/findings.hpp"

#include <algorithm>

#include "app/analysis/causes/causes.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// Returns a sentence such as "Thread 232 of block 3 has i = 1000."
std::string numbers_of(const Trace& trace, Count thread) {
  constexpr std::size_t most_values = 4;
  const std::optional<ThreadDetail> detail = trace.detail_of(thread);
  std::vector<std::string> values;
  for (std::size_t i = 0; detail && i < detail->values.size() && values.size() < most_values; ++i) {
    const Variable& variable = trace.program->variables[i];
    const std::optional<Count> value = detail->value_of(i);
    if (value && variable.computed_from != 0)
      values.push_back(variable.name + " = " + value_text(*value, variable.type));
  }
  const std::string name = capitalised(thread_name(*trace.launch, thread));
  return values.empty() ? name + " is one." : fmt::format("{} has {}.", name, listed(values));
}

}  // namespace

std::string Finding::first_sentence() const {
  const std::size_t question = message.find("? ");
  std::string sentence =
      message.substr(0, std::min(message.find(". "), question == message.npos ? question : question + 1));
  if (sentence.ends_with('.')) sentence.pop_back();
  return sentence;
}

bool has(const Findings& findings, FindingKind kind) { return std::ranges::count(findings, kind, &Finding::kind) > 0; }

bool has_mistake(const Findings& findings) {
  return std::ranges::any_of(findings, [](const Finding& each) { return each.severity != Severity::note; });
}

void add_finding(Findings& findings, Finding finding) {
  const auto place = std::ranges::lower_bound(findings, finding.severity, {}, &Finding::severity);
  findings.insert(place, std::move(finding));
}

std::string subject_of(const Finding& finding) {
  return finding.array.empty() ? std::string(name_of(finding.kind)) : finding.array;
}

void doubt(Finding& finding, std::string_view reason) {
  finding.message = fmt::format("{} With the launch that gridscope assumed: {}.", reason, finding.first_sentence());
  finding.kind = FindingKind::assumed_launch;
  finding.severity = Severity::note;
  finding.count = 0;
  finding.remedies.clear();
  finding.fix.reset();
}

Findings find_all(const CheckInput& input) {
  // Among findings of one severity, those of an earlier check are more likely to explain the rest.
  constexpr std::array checks = {check_illegal_access,      check_gap_access,  check_faults,
                                 check_assumed_sizes,       check_uncovered,   check_masks,
                                 check_uninitialized_reads, check_races,       check_barrier_divergence,
                                 check_compiler_warnings,   check_idle_blocks, check_unread};
  Findings findings;
  for (const auto check : checks) check(input, findings);
  for (Finding& finding : findings) {
    const auto reason = input.launch().doubts.find(subject_of(finding));
    if (reason != input.launch().doubts.end() && finding.severity != Severity::note) doubt(finding, reason->second);
  }
  for (const auto& [array, remark] : input.launch().remarks)
    add_finding(findings, {.kind = FindingKind::assumed_launch, .message = remark, .array = array});
  for (Finding& finding : findings) {
    if (finding.thread) finding.example = numbers_of(input.trace, *finding.thread);
    // The line may be missing, if a whole program's header could not be read.
    if (finding.line <= std::ssize(lines_of(input.program().source))) find_cause(input, finding);
    // With no cause to show, the output may just be shorter than was assumed.
    const std::optional<std::size_t> array = input.launch().array_named(finding.array);
    if (finding.kind == FindingKind::uncovered && finding.cause.empty() && input.launch().assumed && array &&
        input.launch().arrays[*array].guessed)
      finding.severity = Severity::note;
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

Finding invalid_launch(const Refusal& refusal) {
  return {FindingKind::invalid_launch, Severity::error, "CUDA would refuse this launch. " + refusal.sentence()};
}

}  // namespace gridscope
