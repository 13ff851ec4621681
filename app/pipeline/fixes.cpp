#include "app/pipeline/fixes.hpp"

#include <algorithm>

namespace gridscope {
namespace {

/// A launch gets fixes only up to this many threads and evaluated conditions together.
constexpr Count most_work = Count{1} << 24;
constexpr std::size_t most_trials = 12;

Count work_of(const Plan& plan, const Report& report) { return plan.launch->threads() + report.counts.evaluations; }

bool is_same(const Finding& a, const Finding& b) { return a.kind == b.kind && a.array == b.array; }

bool mends(const Finding& finding, const Report& before, const Report& after) {
  const auto is_old = [&](const Finding& other) {
    return std::ranges::any_of(
        before.findings, [&](const Finding& old) { return is_same(old, other) && old.severity <= other.severity; });
  };
  return after.not_checked().empty() && std::ranges::all_of(after.findings, is_old) &&
         std::ranges::none_of(after.findings, [&](const Finding& other) { return is_same(finding, other); });
}

class Trials {
 public:
  Trials(Runner& runner, Compiler& compiler, std::stop_token stop)
      : runner_(runner), compiler_(compiler), stop_(std::move(stop)) {}

  /// Returns null if the scene does not run. One change often mends several findings, and runs only once.
  const Report* report_of(const Scene& scene) {
    auto known = std::ranges::find(done_, scene, &Trial::scene);
    if (known == done_.end()) {
      if (done_.size() == most_trials) return nullptr;
      if (stop_.stop_requested()) throw Cancelled();
      known = done_.insert(done_.end(), {scene, run(scene)});
    }
    const std::optional<Report>& report = known->report;
    return report ? &*report : nullptr;
  }

 private:
  struct Trial {
    Scene scene;
    std::optional<Report> report;
  };

  std::optional<Report> run(const Scene& scene) {
    try {
      const Plan plan = plan_launch(scene, compiler_, stop_);
      if (plan.refusal || plan.launch->threads() > most_work) return std::nullopt;
      return runner_.run(plan, {.stop = stop_}).report;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  Runner& runner_;
  Compiler& compiler_;
  std::stop_token stop_;
  std::vector<Trial> done_;
};

}  // namespace

bool add_fixes(const Plan& plan, Report& report, Runner& runner, Compiler& compiler, const std::stop_token& stop) {
  if (work_of(plan, report) > most_work) return false;
  Trials trials(runner, compiler, stop);
  for (Finding& finding : report.findings) {
    for (const Change& remedy : finding.remedies) {
      Scene changed = plan.scene;
      remedy.apply(changed);
      const Report* after = changed == plan.scene ? nullptr : trials.report_of(changed);
      if (after == nullptr || !mends(finding, report, *after)) continue;
      finding.fix = remedy;
      break;
    }
  }
  return std::ranges::any_of(report.findings, [](const Finding& finding) { return finding.fix.has_value(); });
}

}  // namespace gridscope
