#pragma once

#include <optional>

#include "app/platform/process/confinement.hpp"

namespace gridscope {

/// Returns a limit of memory, threads, written bytes or files that a running process has passed.
std::optional<Limit> limit_passed_by(int process, const Confinement& confinement);

}  // namespace gridscope
