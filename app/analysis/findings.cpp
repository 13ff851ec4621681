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

Findings find_all(const CheckInput& input) {
  // Among findings of one severity, those of an earlier check are more likely to explain the rest.
  constexpr std::array checks = {check_illegal_access,
                                 check_faults,
                                 check_assumed_sizes,
                                 check_uncovered,
                                 check_uninitialized_reads,
                                 check_races,
                                 check_barrier_divergence,
                                 check_idle_blocks,
                                 check_unread};
  Findings findings;
  for (const auto check : checks) check(input, findings);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  for (Finding& finding : findings) {
    if (finding.thread) finding.example = numbers_of(input.trace, *finding.thread);
    // The line may be missing, if a whole program's header could not be read.
    if (finding.line <= std::ssize(lines_of(input.program().source))) find_cause(input, finding);
  }
  return findings;
}

Finding invalid_launch(const Refusal& refusal) {
  return {FindingKind::invalid_launch, Severity::error, "CUDA would refuse this launch. " + refusal.sentence()};
}

}  // namespace gridscope
