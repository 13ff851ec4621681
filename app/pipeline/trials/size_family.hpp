#pragma once

#include "app/launch/host_sizes.hpp"
#include "app/pipeline/trials/trials.hpp"

namespace gridscope {

/// A family is the launches that one piece of code makes for different sizes of its data.
class SizeFamily {
 public:
  /// Returns nothing unless it is known how the whole launch follows the data.
  static std::optional<SizeFamily> of(const Plan& plan, Trials& trials);

  /// Returns nothing for a size that the code rules out, or that cannot be worked out.
  std::optional<Scene> at(const Dim3& size, Trials& trials) const;

  /// These are the code's own names for the sizes.
  std::array<std::string, axes> names;
  /// One block covers this part of the data.
  Dim3 tile;
  bool is_square = false;
  bool block_follows_data() const { return !host_.block.empty(); }
  bool may_be_padded(const std::string& array) const { return host_.maybe_padded.contains(array); }

 private:
  Scene scene_;
  HostSizes host_;
  std::vector<Count> conditions_;
};

}  // namespace gridscope
