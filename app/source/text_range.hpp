#pragma once

// Places in a source text, and changes to them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gridscope {

/// A count of bytes from the start of the text.
using Offset = std::uint32_t;

struct TextRange {
  Offset begin = 0;
  Offset end = 0;

  bool empty() const { return begin == end; }
  bool contains(Offset offset) const { return begin <= offset && offset < end; }
  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const TextRange&) const = default;
};

/// A run of lines, counted from 1. Both numbers are 0 for no lines.
struct Lines {
  int first = 0;
  int last = 0;

  bool contains(int line) const { return first <= line && line <= last; }
  bool operator==(const Lines&) const = default;
};

/// An edit with an empty range inserts its text.
struct TextEdit {
  TextRange range;
  std::string text;
};

/// An edit that overlaps an earlier one is left out.
std::string edited(std::string_view text, std::vector<TextEdit> edits);

/// Turns the range into spaces, but keeps its line breaks.
void blank(std::string& text, TextRange range);

}  // namespace gridscope
