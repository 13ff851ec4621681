#include "app/host/timeline_rows.hpp"

#include <fmt/format.h>

#include <set>

namespace gridscope {
namespace {

std::string ending_text(const ProgramRun& run) {
  switch (run.ending) {
    case Ending::exited: return fmt::format("ends with status {}", run.status);
    case Ending::crashed: return "crashes";
    default: return "is stopped";
  }
}

}  // namespace

std::vector<TimelineRow> timeline_rows(const std::vector<Step>& steps, const ProgramRun* run,
                                       const std::filesystem::path& main_file) {
  const auto line_of = [&](const Site& site) {
    return site.line == 0 ? "" : site.file == main_file ? std::to_string(site.line) : site.text();
  };
  std::vector<TimelineRow> rows;
  std::set<std::size_t> told;
  for (const Step& step : steps) {
    rows.push_back(
        {step.kind, line_of(step.site), step.call, step.subject, step.blocks, step.times, step.error, step.streams});
    if (run == nullptr || !step.launch) continue;
    const std::size_t launch = *step.launch;
    if (told.insert(launch).second) rows.back().findings = run->launches[launch].checked.findings;
  }
  if (run == nullptr || run->ending == Ending::not_built) return rows;
  rows.push_back({.kind = Step::Kind::end, .call = ending_text(*run)});
  for (const HostFinding& each : run->findings) {
    const auto is_there = [&](const Step& step) { return step.site == each.site; };
    auto step = std::ranges::find_if(steps, [&](const Step& one) { return is_there(one) && !one.error.empty(); });
    if (step == steps.end()) step = std::ranges::find_if(steps, is_there);
    Finding& finding = rows[step - steps.begin()].findings.emplace_back(each.finding);
    const auto earlier = std::ranges::find(steps, each.unordered_with, &Step::site);
    if (each.unordered_with.line > 0 && step != steps.end() && earlier != steps.end())
      rows[step - steps.begin()].unordered_with = earlier - steps.begin();
    if (step == steps.end()) finding.message = fmt::format("At {}. {}", each.site.text(), finding.message);
  }
  return rows;
}

}  // namespace gridscope
