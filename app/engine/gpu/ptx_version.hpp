#pragma once

// A driver refuses PTX that states a newer version than its own, even if the code uses nothing new.

#include <string>

namespace gridscope::gpu {

/// A driver's version is 1000 times CUDA's major version, plus 10 times the minor one.
inline constexpr int oldest_driver = 12'000;

/// Returns the module with a `.version` that this driver takes.
std::string for_driver(std::string ptx, int driver);

}  // namespace gridscope::gpu
