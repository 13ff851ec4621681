#pragma once

#include <string>
#include <vector>

#include "app/host/build/sources.hpp"

namespace gridscope {

/// Returns the sources beside the program that have no `main`, and that define functions which the linker lacks. A
/// function that several of them define brings in none, as a guess could check the wrong one.
std::vector<SourceFile> companions_defining(const std::vector<std::string>& undefined, const Sources& sources);

}  // namespace gridscope
