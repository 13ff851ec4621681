#pragma once

#include <filesystem>
#include <string>

#include "app/base/error.hpp"

namespace gridscope {

/// Says why a build in `folder` failed: in a sentence where something is not supported or not defined, and otherwise
/// with the compiler's first messages.
Error build_error(const std::string& log, const std::filesystem::path& folder);

}  // namespace gridscope
