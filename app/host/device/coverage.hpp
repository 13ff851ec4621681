#pragma once

// `uncovered` and `unread` in a whole program: what one launch leaves out, another may see to.

#include "app/host/device/binding.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

inline bool is_about_coverage(const Finding& finding) {
  return finding.kind == "uncovered" || finding.kind == "unread";
}

class Coverage {
 public:
  /// Takes what a launch found on its own.
  void note(std::size_t group, bool is_first_of_group, const Findings& findings,
            const std::vector<Placement>& placements, const std::vector<Effect>& effects);
  /// Replaces the groups' findings of these kinds by one for each allocation that still deserves it.
  void judge(std::vector<LaunchGroup>& groups) const;

 private:
  /// The first launch that left part of an allocation out.
  struct Gap {
    const Allocation* allocation;
    std::size_t group;
    bool is_first_of_group;
    Finding finding;
    Count element_bytes;
    /// Those that this launch did reach.
    Count bytes;
  };

  static std::optional<Finding> verdict_on(const Gap& gap);

  std::vector<Gap> gaps_;
  std::map<std::pair<const Allocation*, std::string_view>, std::size_t> known_;
  /// For the first launch of each group: its gaps in writing, whether or not they are the allocation's first.
  std::vector<Gap> shown_;
};

}  // namespace gridscope
