#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace gridscope {

/// The start of a command: the nvcc that gridscope was built with, or else the one on the search path. Throws, and says
/// how to get it, if there is none of CUDA 13.
std::vector<std::string> nvcc_command(const std::stop_token& stop = {});

}  // namespace gridscope
