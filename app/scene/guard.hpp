#pragma once

#include <string>

#include "app/scene/scene.hpp"

namespace gridscope {

/// The source that runs: the scene's own, or with the check off, that source as its author would have written it
/// without `if (guard) { ... }` or `if (guard) return;`.
std::string source_to_run(const Scene& scene);

}  // namespace gridscope
