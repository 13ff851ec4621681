#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/program/program.hpp"

namespace gridscope {

/// Returns the PTX for a reader: the kernel whose symbol is `entry`, then the user's functions. Debug information is
/// left out.
std::vector<PtxLine> ptx_listing(std::string_view ptx, std::string_view entry);

}  // namespace gridscope
