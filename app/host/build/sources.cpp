#include "app/host/build/sources.hpp"

#include <algorithm>

#include "app/base/error.hpp"
#include "app/host/build/own_files.hpp"
#include "app/platform/text_file.hpp"

namespace gridscope {

std::string Sources::defining_lines() const {
  std::string lines;
  for (const std::string& definition : definitions) {
    if (definition.empty() || definition.find('\n') != std::string::npos)
      throw Error("-D needs NAME or NAME=VALUE, on one line.");
    const std::size_t equals = definition.find('=');
    lines += fmt::format("#define {} {}\n", definition.substr(0, equals),
                         equals == std::string::npos ? "1" : definition.substr(equals + 1));
  }
  return lines;
}

std::string Sources::text_of(const std::filesystem::path& file) const {
  if (const auto given = std::ranges::find(files, file, &SourceFile::path); given != files.end()) return given->text;
  try {
    return is_trusted || is_own_file(file, *this) ? read_text_file(file) : "";
  } catch (const Error&) {
    return "";
  }
}

}  // namespace gridscope
