#include "app/source/pasted_text.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "app/base/words.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

struct Replacement {
  /// Any one of these characters is replaced.
  std::string_view from;
  std::string_view to;
  std::string_view called;
};

constexpr auto replacements = std::to_array<Replacement>({
    {"“”„‟″＂", "\"", "curly quotes"},
    {"‘’‚‛′", "'", "curly quotes"},
    {"\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000", " ",
     "unusual spaces"},
    {"\u00AD\u200B\u200C\u200D\u200E\u200F\u2060\uFEFF", "", "invisible characters"},
    {"‐‑‒–—―−－", "-", "dashes"},
    {"≤⩽", "<=", "mathematical signs"},
    {"≥⩾", ">=", "mathematical signs"},
    {"≠", "!=", "mathematical signs"},
    {"×∗⋅·", "*", "mathematical signs"},
    {"÷∕⁄", "/", "mathematical signs"},
    {"≪", "<<", "mathematical signs"},
    {"≫", ">>", "mathematical signs"},
    {"→", "->", "mathematical signs"},
    {"ˆ", "^", "mathematical signs"},
    {"˜∼", "~", "mathematical signs"},
    {"ﬀ", "ff", "ligatures"},
    {"ﬁ", "fi", "ligatures"},
    {"ﬂ", "fl", "ligatures"},
    {"ﬃ", "ffi", "ligatures"},
    {"ﬄ", "ffl", "ligatures"},
    {"ﬅﬆ", "st", "ligatures"},
    {"（", "(", "full-width punctuation"},
    {"）", ")", "full-width punctuation"},
    {"，", ",", "full-width punctuation"},
    {"；", ";", "full-width punctuation"},
});

struct Changes {
  std::vector<std::string> kinds;
  std::set<int> lines;
};

/// PowerPoint breaks a line within a paragraph with a vertical tab.
std::string with_plain_line_ends(std::string_view text) {
  constexpr std::array<std::string_view, 5> ends = {"\r\n", "\r", "\v", "\u2028", "\u2029"};
  std::string plain;
  while (!text.empty()) {
    const auto* end = std::ranges::find_if(ends, [&](std::string_view each) { return text.starts_with(each); });
    plain += end == ends.end() ? text.front() : '\n';
    text.remove_prefix(end == ends.end() ? 1 : end->size());
  }
  return plain;
}

/// A string that opens with a straight quote and closes with a curly one is not yet a string.
bool is_prose(const CppToken& token) {
  if (token.kind != CppToken::Kind::literal) return token.kind == CppToken::Kind::comment;
  return token.text.starts_with('R') || (token.text.size() > 1 && token.text.back() == token.text.front());
}

/// Returns the row for the character of two or three bytes that `text` starts with, and its length.
std::pair<const Replacement*, std::size_t> replacement_at(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || text.size() < length) return {nullptr, 1};
  for (const Replacement& row : replacements) {
    if (row.from.find(text.substr(0, length)) != std::string_view::npos) return {&row, length};
  }
  return {nullptr, 1};
}

std::string replaced(std::string_view text, Changes& changes) {
  std::string plain;
  std::size_t at = 0;
  for (const CppToken& token : cpp_tokens(text)) {
    if (is_prose(token)) continue;
    const std::size_t start = token.text.data() - text.data();
    plain += text.substr(at, start - at);
    for (at = start; at < start + token.text.size();) {
      const auto [row, length] = replacement_at(text.substr(at));
      plain += row == nullptr ? text.substr(at, 1) : row->to;
      at += length;
      if (row == nullptr) continue;
      // A word processor makes one dash of the two in `i--` and in `; --i`.
      const bool starts_statement =
          trimmed(std::string_view(plain).substr(0, plain.size() - row->to.size())).ends_with(';') &&
          at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
      const bool after_name = plain.size() > 1 && plain[plain.size() - 2] != '-';
      if (row->to == "-" && after_name && (is_any_of(text.substr(at, 1), {")", ";"}) || starts_statement)) plain += '-';
      if (std::ranges::count(changes.kinds, row->called) == 0) changes.kinds.emplace_back(row->called);
      changes.lines.insert(token.line);
    }
  }
  return plain += text.substr(at);
}

std::string note_on(const Changes& changes) {
  constexpr std::size_t most_lines = 5;
  if (changes.lines.empty()) return "";
  std::vector<std::string> lines;
  for (const int line : changes.lines) {
    if (lines.size() < most_lines) lines.push_back(std::to_string(line));
  }
  if (changes.lines.size() > most_lines) lines.push_back(grouped(std::ssize(changes.lines) - most_lines) + " more");
  return fmt::format("Replaced {} on {} {}.", listed(changes.kinds), agreeing(std::ssize(lines), "line", "lines"),
                     listed(lines));
}

}  // namespace

Cleaned cleaned_source(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::string plain = with_plain_line_ends(text);
  Changes changes;
  // Straightened quotes move the borders of strings and comments: the `//` in “a // b” was none.
  constexpr int most_passes = 8;
  for (int pass = 0; pass < most_passes; ++pass) {
    std::string next = replaced(plain, changes);
    if (next == plain) break;
    plain = std::move(next);
  }
  return {std::move(plain), note_on(changes)};
}

}  // namespace gridscope
