#include "tests/support/verdicts.hpp"

#include "app/launch/arguments.hpp"
#include "app/scene/edit/source_edits.hpp"

namespace gridscope::testing {

Scene open_scene_of(std::string source) { return scene_of_new_source({}, std::move(source)); }

CheckedLaunch verdict_on(std::string source) {
  Runner runner(EngineChoice::cpu);
  return check_file(open_scene_of(std::move(source)), std::nullopt, runner).alone.at(0);
}

Finding finding_of(const CheckedLaunch& checked, FindingKind kind) {
  const auto found = std::ranges::find(checked.findings, kind, &Finding::kind);
  return found == checked.findings.end() ? Finding() : *found;
}

std::set<std::string> mistakes_in(const CheckedLaunch& checked) {
  std::set<std::string> kinds;
  for (const Finding& finding : checked.findings) {
    if (finding.severity != Severity::note) kinds.emplace(name_of(finding.kind));
  }
  return kinds;
}

Count elements_of(const CheckedLaunch& checked, std::string_view array) {
  const Launch& launch = *checked.plan.launch;
  return launch.arrays.at(launch.array_named(array).value_or(launch.arrays.size())).elements();
}

Count scalar_of(const CheckedLaunch& checked, std::string_view parameter) {
  const std::vector<Parameter>& all = checked.plan.program->parameters;
  const Parameter& found = all.at(std::ranges::find(all, parameter, &Parameter::name) - all.begin());
  return static_cast<Count>(argument_bits(*checked.plan.launch, found));
}

}  // namespace gridscope::testing
