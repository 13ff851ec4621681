#pragma once

#include <string>
#include <vector>

#include "app/trace/launch.hpp"

namespace gridscope {

/// Sets the launch's index variables: those named, x first, or else a guess from how each is computed.
void choose_index(const Program& program, const std::vector<std::string>& names, Launch& launch);

}  // namespace gridscope
