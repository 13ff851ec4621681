#pragma once

#include <compare>
#include <filesystem>
#include <string>

namespace gridscope {

/// A site is a line of a whole program's source.
struct Site {
  std::filesystem::path file;
  /// The line is 0 if it is not known.
  int line = 0;

  /// Returns text such as "main.cu:12".
  std::string text() const { return file.filename().string() + ':' + std::to_string(line); }
  auto operator<=>(const Site&) const = default;
};

}  // namespace gridscope
