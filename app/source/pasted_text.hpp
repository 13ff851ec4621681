#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gridscope {

struct Cleaned {
  std::string text;
  /// The note is one sentence on what was replaced, and on which lines. It is empty if only line ends changed.
  std::string note;
};

/// Undoes what slides, PDFs and word processors do to code. Comments and string literals keep their characters.
Cleaned cleaned_source(std::string_view text);

/// Takes out the numbers that a slide or a book has in front of its lines, such as `01`, `1:` or `1.`. Returns nothing
/// if the text has none. The lines stay where they are, unless most numbers had a line to themselves.
std::optional<std::string> without_line_numbers(std::string_view text);

}  // namespace gridscope
