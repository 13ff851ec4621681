#include "app/source/header_copies.hpp"

#include <fmt/format.h>

namespace gridscope {
namespace {

constexpr std::string_view copy_start = "\n#if 0  // gridscope's copy of ";
constexpr std::string_view copy_end = "\n#endif  // gridscope's copy ends here.\n";

}  // namespace

std::string with_header_copies(std::string_view source, const HeaderCopies& copies) {
  std::string text(without_header_copies(source));
  for (const auto& [header, copy] : copies) text += fmt::format("{}{}\n{}{}", copy_start, header, copy, copy_end);
  return text;
}

HeaderCopies header_copies_in(std::string_view source) {
  HeaderCopies copies;
  for (std::size_t start = 0; (start = source.find(copy_start)) != source.npos;) {
    source.remove_prefix(start + copy_start.size());
    const std::size_t name_end = source.find('\n');
    const std::size_t end = source.find(copy_end);
    if (end == source.npos || end == name_end) break;
    copies.emplace(source.substr(0, name_end), source.substr(name_end + 1, end - name_end - 1));
  }
  return copies;
}

std::string_view without_header_copies(std::string_view source) {
  // Nothing that the user has typed after the copies may be lost.
  for (std::size_t start = 0; source.ends_with(copy_end) && (start = source.rfind(copy_start)) != source.npos;)
    source = source.substr(0, start);
  return source;
}

}  // namespace gridscope
