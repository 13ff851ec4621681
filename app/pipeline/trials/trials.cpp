#include "app/pipeline/trials/trials.hpp"

namespace gridscope {

std::optional<Plan> Trials::plan(const Scene& scene) {
  constexpr Count most_threads = Count{1} << 17;
  constexpr Count most_elements = Count{1} << 24;
  if (stop_.stop_requested()) throw Cancelled();
  try {
    const bool is_compiled = scene.source == source_ && scene.guarded == guarded_;
    Plan plan = is_compiled ? plan_launch(program_, scene, compiler_, stop_) : plan_launch(scene, compiler_, stop_);
    const bool is_small =
        plan.launch->threads() <= most_threads && std::ranges::all_of(plan.launch->arrays, [](const Array& array) {
          return !array.users || array.elements() <= most_elements;
        });
    return is_small || plan.refusal ? std::optional(std::move(plan)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<CheckedLaunch> Trials::run(const Scene& scene, Count max_steps) {
  constexpr Count most_turns = Count{1} << 23;
  std::optional<Plan> planned = work_left_ > 0 ? plan(scene) : std::nullopt;
  if (!planned) return std::nullopt;
  CheckedLaunch checked{std::move(*planned)};
  auto launch = std::make_shared<Launch>(*checked.plan.launch);
  launch->max_steps = std::min({launch->max_steps, max_steps, most_turns / std::max<Count>(launch->threads(), 1) + 1});
  launch->trusts_bounded_loops = false;
  checked.plan.launch = launch;
  try {
    checked.findings = checked.plan.refusal
                           ? Findings{invalid_launch(*checked.plan.refusal)}
                           : checked.run.emplace(runner_.run_briefly(checked.plan, {.stop = stop_})).report.findings;
  } catch (const Error&) {
    return std::nullopt;
  }
  if (stop_.stop_requested()) throw Cancelled();
  if (checked.run) work_left_ -= launch->threads() + checked.run->report.counts.evaluations;
  return checked;
}

std::set<std::string> subjects_of(const Findings& findings, Severity mildest) {
  std::set<std::string> subjects;
  for (const Finding& finding : findings) {
    if (finding.severity <= mildest) subjects.insert(subject_of(finding));
  }
  return subjects;
}

}  // namespace gridscope
