#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace gridscope {

/// Returns the start of a command: the nvcc that gridscope was built with, or else the one on the search path. If there
/// is none of CUDA 13, it throws an error that says how to get one.
std::vector<std::string> nvcc_command(const std::stop_token& stop = {});

}  // namespace gridscope
