#include "app/host/device/spoiled_results.hpp"

namespace gridscope {
namespace {

void add_spoilers(const Allocation& allocation, const Ranges& bytes, std::set<std::size_t>& groups) {
  for (const auto& [group, spoiled] : allocation.spoiled) {
    if (spoiled.meets(bytes)) groups.insert(group);
  }
}

void overwrite(Allocation& allocation, const Ranges& bytes) {
  for (auto& [group, spoiled] : allocation.spoiled) spoiled = spoiled.without(bytes);
}

}  // namespace

void SpoiledResults::spoil(Allocation* allocation, const Ranges& bytes, std::size_t group) {
  if (bytes.empty()) return;
  if (allocation == nullptr || allocation->is_on_host()) return void(fetched_.insert(group));
  allocation->spoiled[group].add(bytes);
}

void SpoiledResults::note_launch(std::optional<std::size_t> group, const std::vector<Placement>& placements,
                                 const std::vector<Effect>& effects) {
  std::set<std::size_t> inherited;
  for (std::size_t i = 0; i < effects.size(); ++i) add_spoilers(*placements[i].allocation, effects[i].read, inherited);
  for (std::size_t i = 0; i < effects.size(); ++i) {
    Allocation* allocation = placements[i].allocation;
    overwrite(*allocation, effects[i].written);
    if (group) spoil(allocation, effects[i].spoiled, *group);
    for (const std::size_t earlier : inherited) spoil(allocation, effects[i].written, earlier);
  }
}

void SpoiledResults::note_copy(Allocation* to, const Ranges& to_bytes, const Allocation* from,
                               const Ranges& from_bytes) {
  std::set<std::size_t> inherited;
  if (from != nullptr) add_spoilers(*from, from_bytes, inherited);
  if (to != nullptr) overwrite(*to, to_bytes);
  for (const std::size_t group : inherited) spoil(to, to_bytes, group);
}

void SpoiledResults::judge(std::vector<LaunchGroup>& groups) const {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    CheckedLaunch& checked = groups[i].checked;
    for (Finding& finding : checked.findings) {
      if (!finding.harms_only_results || fetched_.contains(i)) continue;
      finding.severity = Severity::note;
      finding.message += " The host never fetches those results.";
      finding.remedies.clear();
      if (checked.run) checked.run->report.headline = {};
      if (!checked.plan.scene.capture) continue;
      for (CapturedArray& array : checked.plan.scene.capture->arrays) {
        if (array.name == finding.array) array.unset = {};
      }
    }
  }
}

}  // namespace gridscope
