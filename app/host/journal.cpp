#include "app/host/journal.hpp"

namespace gridscope {
namespace {

/// Recursion gives a line ever new callers. Past this many steps, the line alone tells them apart.
constexpr std::size_t most_steps_by_caller = 1000;
constexpr std::chrono::milliseconds time_between_counts{100};

}  // namespace

void Journal::add(Step step, const std::vector<Site>& sites) {
  const std::vector<Site> callers = run_.steps.size() < most_steps_by_caller ? sites : std::vector{step.site};
  const auto [known, is_new] = steps_.try_emplace({callers, step.call, step.launch, step.error}, run_.steps.size());
  if (is_new) {
    run_.steps.push_back(std::move(step));
  } else {
    constexpr std::string_view and_others = " and others";
    Step& first = run_.steps[known->second];
    ++first.times;
    if (!step.launch && step.subject != first.subject && !first.subject.ends_with(and_others))
      first.subject += and_others;
  }
  const auto now = std::chrono::steady_clock::now();
  if (!watcher_ || (!is_new && now < last_told_ + time_between_counts)) return;
  last_told_ = now;
  watcher_(run_.steps);
}

void Journal::add(FindingKind kind, const Site& site, std::string message, std::string cause) {
  add({{.kind = kind, .message = std::move(message), .cause = std::move(cause)}, site});
}

void Journal::add(HostFinding finding) {
  ++findings_;
  finding.finding.line = finding.site.line;
  const auto known = std::ranges::find_if(run_.findings, [&](const HostFinding& each) {
    return each.finding.kind == finding.finding.kind && each.site == finding.site;
  });
  if (known == run_.findings.end()) return run_.findings.push_back(std::move(finding));
  ++known->times;
}

}  // namespace gridscope
