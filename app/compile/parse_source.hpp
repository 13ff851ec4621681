#pragma once

#include <memory>
#include <stop_token>
#include <string_view>

#include "app/source/syntax.hpp"

namespace gridscope {

/// Runs Clang in a child process. Broken code is no error here, but a source that is not text or is too large is one.
std::shared_ptr<const Syntax> parse_source(std::string_view source, const std::stop_token& stop = {});

}  // namespace gridscope
