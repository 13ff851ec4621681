#pragma once

// The built-in kernels' launches by plain nested loops. This shares no code with the product.

#include <map>
#include <string>
#include <vector>

#include "app/scene/scene.hpp"

namespace gridscope::testing {

struct Enumeration {
  /// What `trace` should print.
  std::string csv;
  /// By the report's own keys: "threads/filtered", "warps/idle".
  std::map<std::string, Count> counts;
  /// For each element of the output, the threads that write it.
  std::vector<std::vector<Count>> writers;
  Count idle_blocks = 0;
};

/// The scene's grid must be numbers.
Enumeration enumerate(const Scene& scene);

}  // namespace gridscope::testing
