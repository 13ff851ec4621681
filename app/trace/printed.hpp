#pragma once

// What a kernel's calls of printf came to.

#include <string>

#include "app/base/dim3.hpp"

namespace gridscope {

/// The most calls that a summary keeps.
inline constexpr Count max_printed = 65'536;

/// One call.
struct PrintedLine {
  Count thread;
  /// In the user's source.
  int line;
  /// As formatted, with its newline if it has one.
  std::string text;
  bool operator==(const PrintedLine&) const = default;
};

}  // namespace gridscope
