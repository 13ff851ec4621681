#include "app/pipeline/fixes.hpp"

#include <algorithm>

namespace gridscope {
namespace {

/// A launch gets fixes only up to this many threads and evaluated conditions together.
constexpr Count most_work = Count{1} << 24;
constexpr std::size_t most_trials = 12;

bool is_same(const Finding& a, const Finding& b) { return a.kind == b.kind && a.array == b.array; }

bool mends(const Finding& finding, const Report& before, const Report& after) {
  const auto is_old = [&](const Finding& other) {
    return std::ranges::any_of(
        before.findings, [&](const Finding& old) { return is_same(old, other) && old.severity <= other.severity; });
  };
  return after.not_checked().empty() && std::ranges::all_of(after.findings, is_old) &&
         std::ranges::none_of(after.findings, [&](const Finding& other) { return is_same(finding, other); });
}

struct Trial {
  Scene scene;
  /// There is no report if the scene does not run.
  std::optional<Report> report;
};

Trial try_scene(const Scene& scene, Runner& runner, Compiler& compiler, const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
  try {
    const Plan plan = plan_launch(scene, compiler, stop);
    if (plan.refusal || plan.launch->threads() > most_work) return {scene};
    return {scene, runner.run(plan, {.stop = stop}).report};
  } catch (const Error&) {
    return {scene};
  }
}

}  // namespace

bool add_fixes(const Plan& plan, Report& report, Runner& runner, Compiler& compiler, const std::stop_token& stop) {
  if (plan.launch->threads() + report.counts.evaluations > most_work) return false;
  // One change often mends several findings, and runs only once.
  std::vector<Trial> trials;
  for (Finding& finding : report.findings) {
    for (const Change& remedy : finding.remedies) {
      Scene changed = plan.scene;
      remedy.apply(changed);
      auto trial = std::ranges::find(trials, changed, &Trial::scene);
      if (changed == plan.scene || (trial == trials.end() && trials.size() == most_trials)) continue;
      if (trial == trials.end()) trial = trials.insert(trial, try_scene(changed, runner, compiler, stop));
      if (const std::optional<Report>& after = trial->report; !after || !mends(finding, report, *after)) continue;
      finding.fix = remedy;
      break;
    }
  }
  return std::ranges::any_of(report.findings, [](const Finding& finding) { return finding.fix.has_value(); });
}

}  // namespace gridscope
