#include "app/compile/ptx/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "app/base/words.hpp"
#include "app/program/diagnostic.hpp"

namespace gridscope {
namespace {

using PtxLines = std::vector<std::string_view>;

/// Returns the number that `.loc` gives the user's source.
int user_file(const PtxLines& lines) {
  for (const std::string_view line : lines) {
    if (!trimmed(line).starts_with(".file") || line.find(fmt::format("{}\"", source_file_name)) == line.npos) continue;
    int number = 0;
    std::istringstream(std::string(trimmed(line).substr(5))) >> number;
    return number;
  }
  return 0;
}

bool is_for_debugger(std::string_view text) {
  return text.empty() || text.starts_with("//") || text.starts_with("$L__tmp") || text.starts_with("$L__func") ||
         text.starts_with("$L__info");
}

/// Tabs become spaces: two for an indent, and one elsewhere.
std::string untabbed(std::string_view line) {
  std::string text = line.starts_with('\t') ? "  " : "";
  for (const char c : trimmed(line)) {
    if (c != '\t' && c != ' ') {
      text += c;
    } else if (!text.ends_with(' ')) {
      text += ' ';
    }
  }
  return text;
}

}  // namespace

std::vector<PtxLine> ptx_listing(std::string_view ptx, std::string_view entry) {
  const PtxLines lines = lines_of(ptx);
  const int user = user_file(lines);
  std::vector<PtxLine> listing;
  std::vector<PtxLine> function;
  int source_line = 0;
  for (const std::string_view line : lines) {
    const std::string_view text = trimmed(line);
    if (text.starts_with(".section")) break;
    if (line.starts_with('.') && (line.find(".entry") != line.npos || line.find(".func") != line.npos)) {
      function = {{untabbed(line)}};
      source_line = 0;
    } else if (text.starts_with(".loc\t") || text.starts_with(".loc ")) {
      int file = 0;
      int number = 0;
      std::istringstream(std::string(text.substr(4))) >> file >> number;
      if (number != 0) source_line = file == user ? number : 0;
    } else if (!function.empty() && !is_for_debugger(text)) {
      function.push_back({untabbed(line), source_line});
    }
    if (line != "}" || function.empty()) continue;
    const std::string& head = function.front().text;
    const bool is_kernel = head.find(".entry") != head.npos;
    const bool wanted = is_kernel ? head.find(fmt::format(" {}(", entry)) != head.npos
                                  : std::ranges::any_of(function, &PtxLine::source_line);
    function.emplace_back();
    if (wanted) listing.insert(is_kernel ? listing.begin() : listing.end(), function.begin(), function.end());
    function.clear();
  }
  return listing;
}

}  // namespace gridscope
