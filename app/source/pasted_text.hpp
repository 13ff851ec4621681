#pragma once

#include <string>
#include <string_view>

namespace gridscope {

struct Cleaned {
  std::string text;
  /// One sentence on what was replaced, and on which lines; empty if nothing is worth a word.
  std::string note;
};

/// Undoes what slides, PDFs and word processors do to code. Comments and string literals keep their characters.
Cleaned cleaned_source(std::string_view text);

}  // namespace gridscope
