#pragma once

// In a whole program, `uncovered` and `unread` are judged over all launches, as one may cover what another leaves out.

#include "app/analysis/judgement.hpp"
#include "app/host/device/binding.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

class Coverage {
 public:
  /// Notes what one launch found on its own. `earlier_launches` counts those of its group.
  void note(std::size_t group, Count earlier_launches, const Findings& findings,
            const std::vector<Placement>& placements, const std::vector<Effect>& effects);
  /// Replaces the groups' findings of these kinds by one for each allocation that still deserves it.
  void judge(std::vector<LaunchGroup>& groups) const;

 private:
  /// A gap belongs to the first launch that left part of an allocation out.
  struct Gap {
    const Allocation* allocation;
    std::size_t group;
    bool is_first_of_group;
    Finding finding;
    Count element_bytes;
    /// This launch did reach this many bytes.
    Count bytes;
  };

  static std::optional<Finding> verdict_on(const Gap& gap);

  std::vector<Gap> gaps_;
  std::map<std::pair<const Allocation*, FindingKind>, std::size_t> known_;
  /// These are the unwritten gaps of each group's first launch, whether or not they are the allocation's first.
  std::vector<Gap> shown_;
};

}  // namespace gridscope
