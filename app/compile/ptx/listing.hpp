#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/program/program.hpp"

namespace gridscope {

/// The PTX for a reader: the kernel whose symbol is `entry`, then the user's functions, less what only a debugger
/// needs.
std::vector<PtxLine> ptx_listing(std::string_view ptx, std::string_view entry);

}  // namespace gridscope
