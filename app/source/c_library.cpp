#include "app/source/c_library.hpp"

#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// Returns the second word of `using NAME = ...` or `#define NAME ...`. The compiler's own names do not count.
std::string_view name_declared_on(std::string_view line) {
  if (!line.starts_with("using ") && !line.starts_with("#define ")) return "";
  line.remove_prefix(line.find(' ') + 1);
  return line.starts_with("__") ? "" : line.substr(0, line.find(' '));
}

}  // namespace

NameSet names_in_c_library(std::string_view library) {
  NameSet names;
  for (const std::string_view line : lines_of(library)) names.emplace(name_declared_on(line));
  names.erase("");
  return names;
}

std::string c_library_without(std::string_view library, const NameSet& names) {
  std::string text;
  for (const std::string_view line : lines_of(library))
    text.append(names.contains(name_declared_on(line)) ? "" : line).append("\n");
  return text;
}

}  // namespace gridscope
