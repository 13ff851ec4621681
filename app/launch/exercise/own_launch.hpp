// An attempt's host code never runs. Its block and grid are read from the text, and worked out for each size.
#pragma once

#include "app/launch/plan.hpp"

namespace gridscope {

struct OwnLaunch {
  Shape block;
  /// The grid is empty if it cannot be worked out.
  std::optional<Shape> grid;
  std::optional<Count> shared_bytes;
  /// The formulas go by the sizes that the kernel is passed, and so hold for other data too.
  bool follows_data = false;
};

/// Returns how the source launches the kernel with these arguments. Returns nothing if even the block is not known.
std::optional<OwnLaunch> own_launch_of(const Program& program, const Launch& arguments, Compiler& compiler);

}  // namespace gridscope
