#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/base/dim3.hpp"

namespace gridscope {

/// Each size that was tried maps to whether its launch was right.
using SizeResults = std::map<Count, bool>;

/// Returns words such as "a multiple of 256" that hold for just the sizes that were right, if there are such words.
std::optional<std::string> rule_for(const SizeResults& results);

}  // namespace gridscope
