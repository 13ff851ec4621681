#pragma once

#include <optional>
#include <string>

#include "app/scene/scene.hpp"

namespace gridscope {

/// The source that runs: the scene's own, or with the check off, that source as its author would have written it
/// without `if (guard) { ... }` or `if (guard) return;`.
std::string source_to_run(const Scene& scene);
/// Empty if the source has no such check.
std::optional<std::string> without_guard(const Scene& scene);

}  // namespace gridscope
