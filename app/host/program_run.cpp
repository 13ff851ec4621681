#include "app/host/program_run.hpp"

#include "app/base/words.hpp"

namespace gridscope {

Count ProgramRun::launch_count() const {
  Count all = 0;
  for (const LaunchGroup& group : launches) all += group.times;
  return all;
}

Count ProgramRun::unchecked_launches() const {
  Count all = 0;
  for (const LaunchGroup& group : launches) all += group.checked.run ? group.times - group.times_race_checked : 0;
  return all;
}

Count ProgramRun::findings_of(Severity severity) const {
  Count all = std::ranges::count(findings, severity, [](const HostFinding& each) { return each.finding.severity; });
  for (const LaunchGroup& group : launches)
    all += std::ranges::count(group.checked.findings, severity, &Finding::severity);
  return all;
}

std::string ProgramRun::summary() const {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (const Count all = findings_of(severity); all > 0) parts.push_back(counted(all, name_of(severity)));
  }
  const Count all = launch_count();
  const Count unchecked = unchecked_launches();
  const bool is_cut_short = ending == Ending::stopped || ending == Ending::abandoned || ending == Ending::crashed;
  return fmt::format("{}{} {}, {}.{}", is_cut_short ? "Cut short: " : "", grouped(all),
                     agreeing(all, "launch", "launches"), parts.empty() ? "no findings" : listed(parts),
                     unchecked == 0 ? ""
                                    : fmt::format(" {} {} not checked for races or unset values.", grouped(unchecked),
                                                  agreeing(unchecked, "launch was", "launches were")));
}

bool launches_kernel(const LaunchGroup& launch, std::string_view kernel) {
  const std::string name = without_spaces(launch.checked.plan.program->name);
  const std::string wanted = without_spaces(kernel);
  return name == wanted || bare_name(name) == wanted || name == wanted.substr(0, wanted.find('('));
}

std::string launch_text(const Plan& plan) {
  // Without `dim3`, C++ would take (5, 4) for a comma operator.
  const auto argument = [](const Shape& shape) {
    return (shape.rank > 1 ? "dim3" : "") + position_text(shape.size, shape.rank);
  };
  return fmt::format("{}<<<{}, {}>>>", plan.program->name, argument(plan.launch->grid), argument(plan.launch->block));
}

}  // namespace gridscope
