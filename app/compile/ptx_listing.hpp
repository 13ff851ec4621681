#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridscope {

struct PtxLine {
  std::string text;
  /// The line of the user's source that it comes from, or 0.
  int source_line = 0;
};

/// The PTX for a reader: the kernel whose symbol is `entry`, then the user's functions, less what only a debugger
/// needs.
std::vector<PtxLine> ptx_listing(std::string_view ptx, std::string_view entry);

}  // namespace gridscope
