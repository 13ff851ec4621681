#include "app/source/text_range.hpp"

#include <algorithm>

namespace gridscope {

std::string edited(std::string_view text, std::vector<TextEdit> edits) {
  std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return edit.range.begin; });
  std::string result;
  Offset copied = 0;
  for (const TextEdit& edit : edits) {
    if (edit.range.begin < copied) continue;
    result.append(TextRange{copied, edit.range.begin}.in(text)).append(edit.text);
    copied = edit.range.end;
  }
  return result.append(text.substr(copied));
}

void blank(std::string& text, TextRange range) {
  std::replace_if(text.begin() + range.begin, text.begin() + range.end, [](char c) { return c != '\n'; }, ' ');
}

}  // namespace gridscope
