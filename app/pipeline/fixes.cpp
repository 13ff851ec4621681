#include "app/pipeline/fixes.hpp"

#include <algorithm>

#include "app/pipeline/trials/size_family.hpp"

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

/// Returns whether the change also ends the finding at the awkward sizes, and brings no new mistake there.
bool holds_at_other_sizes(const Finding& finding, const Plan& plan, const Change& change, Compiler& compiler,
                          const std::stop_token& stop) {
  Trials trials(plan, compiler, stop);
  const std::optional<SizeFamily> family = SizeFamily::of(plan, trials);
  if (!family || family->block_follows_data()) return true;
  const Count tile = std::max({family->tile.x, family->tile.y, family->tile.z});
  const int rank = plan.scene.data.rank;
  return std::ranges::all_of(std::array{tile + 1, 2 * tile, 3 * tile - 1}, [&](Count side) {
    const std::optional<Scene> scene = family->at({side, rank > 1 ? side : 1, rank > 2 ? side : 1}, trials);
    // An edit of the source would undo a size that is written in the source.
    if (!scene || scene->source != plan.scene.source) return true;
    Scene changed = *scene;
    change.apply(changed);
    const std::optional<CheckedLaunch> after = trials.run(changed);
    if (!after || !has_mistake(after->findings) || has(after->findings, FindingKind::step_limit)) return true;
    const std::optional<CheckedLaunch> before = trials.run(*scene);
    return before && std::ranges::all_of(after->findings, [&](const Finding& other) {
             const auto is_old = [&](const Finding& old) { return is_same(old, other); };
             return other.severity == Severity::note ||
                    (!is_same(finding, other) && std::ranges::any_of(before->findings, is_old));
           });
  });
}

}  // namespace

bool add_fixes(const Plan& plan, Report& report, Runner& runner, Compiler& compiler, const std::stop_token& stop) {
  // In an exercise, a fix would give the answer away.
  if (plan.scene.exercise || plan.launch->threads() + report.counts.evaluations > most_work) return false;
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
      if (!holds_at_other_sizes(finding, plan, remedy, compiler, stop)) continue;
      finding.fix = remedy;
      break;
    }
  }
  return std::ranges::any_of(report.findings, [](const Finding& finding) { return finding.fix.has_value(); });
}

}  // namespace gridscope
