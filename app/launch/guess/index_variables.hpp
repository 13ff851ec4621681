#pragma once

#include <string>
#include <vector>

#include "app/trace/launch.hpp"

namespace gridscope {

/// Returns the variables that look like a thread's place in the data, x first, by how each is computed.
std::vector<std::size_t> guess_index(const Program& program);

/// Sets the launch's index variables: those named, x first, or else a guess from how each is computed.
void choose_index(const Program& program, const std::vector<std::string>& names, Launch& launch);

}  // namespace gridscope
