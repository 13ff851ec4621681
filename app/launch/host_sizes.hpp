#pragma once

// How the host code sizes a launch, in the terms of a scene.

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/launch/plan.hpp"

namespace gridscope {

/// Each expression is over the scene's data and block. One that the source does not tell is empty or left out.
struct HostSizes {
  /// This value of the host code is the data's size along one axis.
  struct Size {
    std::string name;
    /// Where device code uses the value too, another size needs this text replaced.
    std::optional<TextRange> definition;
  };
  std::array<Size, axes> sizes;
  /// The host code cannot make the axes differ.
  bool is_square = false;
  GridChoice grid;
  /// The block has expressions only if it follows the data.
  std::vector<std::string> block;
  Guesses guesses;
  /// A size that changes the value of one of these takes another way through the host code, or is refused by it.
  std::vector<std::string> conditions;
  /// These arrays are as long as the data, by a formula that is not known. At other sizes they may be padded.
  std::set<std::string> maybe_padded;
  /// All that follows the data is known, so the launch can be worked out for other sizes.
  bool is_whole = false;

  bool is_in_device_code() const;
};

/// Returns the launches of the program's kernel that its source has.
std::vector<const HostLaunch*> host_launches_of(const Program& program);

/// `plan` stands for `launch`, and tells the values that only a run can.
HostSizes host_sizes(const HostLaunch& launch, const Plan& plan);

/// Returns the sizes of a launch in the source whose formulas give exactly the plan's grid, block and arguments.
std::optional<HostSizes> matching_host_sizes(const Plan& plan, Compiler& compiler);

/// Returns the scene with the host code's formulas in place of numbers, so that its data can change.
Scene with_host_sizes(Scene scene, const HostSizes& host);

}  // namespace gridscope
