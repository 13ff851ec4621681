#include "app/ui/state/launch_choice.hpp"

#include <algorithm>

#include "app/base/words.hpp"

namespace gridscope::ui {
namespace {

Severity severity_of(const LaunchGroup& launch) {
  const Finding* worst = worst_finding(launch);
  return worst != nullptr ? worst->severity : Severity::note;
}

/// A launch with a greater result tells more about its program.
std::tuple<bool, bool, Count> interest_of(const LaunchGroup& launch) {
  Count read = 0;
  Count written = 0;
  if (launch.checked.run) {
    for (const ArrayCounts& array : launch.checked.run->report.counts.arrays) {
      read += array.read;
      written += array.written.count;
    }
  }
  const std::string name = lower_case(launch.checked.plan.program->name);
  constexpr auto preparations = std::to_array<std::string_view>({"warm", "init", "setup", "dummy"});
  const bool prepares =
      std::ranges::any_of(preparations, [&](std::string_view word) { return name.find(word) != std::string::npos; }) &&
      name.find("finit") == std::string::npos;
  return {!prepares && read + written > 0, read > 0, read + written};
}

}  // namespace

const Finding* worst_finding(const LaunchGroup& launch) {
  const Findings& findings = launch.checked.findings;
  const auto worst = std::ranges::min_element(findings, {}, &Finding::severity);
  return worst != findings.end() && worst->severity != Severity::note ? &*worst : nullptr;
}

const HostFinding* worst_host_finding(const ProgramRun& run) {
  const auto worst =
      std::ranges::min_element(run.findings, {}, [](const HostFinding& each) { return each.finding.severity; });
  return worst != run.findings.end() && worst->finding.severity != Severity::note ? &*worst : nullptr;
}

bool host_code_is_worst(const ProgramRun& run) {
  const HostFinding* host = worst_host_finding(run);
  return host != nullptr && std::ranges::all_of(run.launches, [&](const LaunchGroup& launch) {
           return host->finding.severity < severity_of(launch);
         });
}

std::optional<std::size_t> launch_to_show(const ProgramRun& run, std::string_view kernel) {
  const auto comes_before = [](const LaunchGroup& a, const LaunchGroup& b) {
    if (severity_of(a) != severity_of(b)) return severity_of(a) < severity_of(b);
    const auto fails_elsewhere = [](const LaunchGroup& each) {
      return has(each.checked.findings, FindingKind::other_sizes);
    };
    if (fails_elsewhere(a) != fails_elsewhere(b)) return fails_elsewhere(a);
    return severity_of(a) == Severity::note && interest_of(a) > interest_of(b);
  };
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < run.launches.size(); ++i) {
    if (!kernel.empty() && !launches_kernel(run.launches[i], kernel)) continue;
    if (!best || comes_before(run.launches[i], run.launches[*best])) best = i;
  }
  return best;
}

std::optional<std::size_t> launch_near(const ProgramRun& run, std::string_view kernel, Count number) {
  const auto distance = [&](std::size_t launch) { return std::abs(run.launches[launch].number - number); };
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < run.launches.size(); ++i) {
    if (launches_kernel(run.launches[i], kernel) && (!best || distance(i) < distance(*best))) best = i;
  }
  return best;
}

Scene with_users_changes(Scene after, const Scene& before, const Scene& changed) {
  const auto carry = [&](auto... parts) {
    ((after.*parts = after.*parts == before.*parts ? changed.*parts : after.*parts), ...);
  };
  carry(&Scene::data, &Scene::block, &Scene::grid, &Scene::shared_bytes, &Scene::scalars, &Scene::array_sizes,
        &Scene::fills, &Scene::index);
  return after;
}

}  // namespace gridscope::ui
