#pragma once

#include <set>

#include "app/host/device/binding.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

/// Many programs only time a kernel, on memory that they never set. So in a whole program, results that are made from
/// unset global memory are an error only if they reach the host.
class SpoiledResults {
 public:
  /// A launch that reads a spoiled result spoils all that it writes.
  void note_launch(std::optional<std::size_t> group, const std::vector<Placement>& placements,
                   const std::vector<Effect>& effects);
  /// Either allocation is null for plain host memory, and the source is null for a memset too.
  void note_copy(Allocation* to, const Ranges& to_bytes, const Allocation* from, const Ranges& from_bytes);
  /// Makes notes of the findings whose results never reached the host.
  void judge(std::vector<LaunchGroup>& groups) const;

 private:
  void spoil(Allocation* allocation, const Ranges& bytes, std::size_t group);

  std::set<std::size_t> fetched_;
};

}  // namespace gridscope
