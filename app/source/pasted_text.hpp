#pragma once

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

}  // namespace gridscope
