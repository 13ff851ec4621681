#include "app/source/pasted_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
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

/// A line starts with this number, which may be its line number.
struct LeadingNumber {
  std::size_t line = 0;
  int value = 0;
  /// This is the colon or full stop after the number, or else a space.
  char mark = ' ';
  std::string_view rest;
};

std::optional<LeadingNumber> leading_number(std::string_view text, std::size_t line) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  LeadingNumber number{line};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number.value);
  if (failure != std::errc() || text.starts_with('-')) return std::nullopt;
  text.remove_prefix(end - text.data());
  if (is_any_of(text.substr(0, 1), {":", ".", ")", "|"})) {
    number.mark = text.front();
    text.remove_prefix(1);
  }
  // A line that has wrapped may start with `0.5f` or `2;`, and a row of a table with `1,`.
  if (text.find_first_of("0123456789,;") == 0) return std::nullopt;
  number.rest = text;
  return number;
}

/// Returns the numbers that count up best. A listing may skip a few lines, and a second listing starts again at 1.
std::vector<LeadingNumber> counting_numbers(const std::vector<LeadingNumber>& numbers) {
  constexpr int longest_skip = 10;
  constexpr std::size_t most_between = 16;
  const auto worth = [](const LeadingNumber& before, const LeadingNumber& next) {
    const int step = next.value - before.value;
    if (before.mark != next.mark) return 0;
    // In a line that has wrapped, the 2 of `2 * x` may happen to fit the count too.
    const int doubt = trimmed(next.rest).find_first_of("*+-/%<>=&|?)]") == 0 ? 1 : 0;
    if (step == 1) return 6 - doubt;
    return (step > 1 && step <= longest_skip) || (step < -1 && next.value == 1) ? 2 - doubt : 0;
  };
  std::vector<int> scores(numbers.size());
  std::vector<std::optional<std::size_t>> previous(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    for (std::size_t j = i - std::min(i, most_between); j < i; ++j) {
      const int gain = worth(numbers[j], numbers[i]);
      if (gain == 0 || scores[j] + gain < scores[i]) continue;
      scores[i] = scores[j] + gain;
      previous[i] = j;
    }
  }
  std::vector<LeadingNumber> run;
  if (numbers.empty()) return run;
  for (std::optional<std::size_t> at = std::ranges::max_element(scores) - scores.begin(); at; at = previous[*at])
    run.push_back(numbers[*at]);
  return run;
}

/// Says whether a line without a number is the end of the comment on the line before it.
bool continues_comment(std::string_view before, std::string_view line) {
  const std::vector<CppToken> tokens = cpp_tokens(before);
  line = trimmed(line);
  return !tokens.empty() && tokens.back().text.starts_with("//") && !line.empty() &&
         line.find_first_of(";{}#(=") == std::string_view::npos && !line.starts_with('/') &&
         !is_any_of(line, {"else", "do"});
}

}  // namespace

std::optional<std::string> without_line_numbers(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  std::vector<LeadingNumber> numbers;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (const std::optional<LeadingNumber> number = leading_number(lines[i], i)) numbers.push_back(*number);
  }
  numbers = counting_numbers(numbers);
  // A listing may number only every fifth line.
  const Count filled = std::ranges::count_if(lines, [](std::string_view line) { return !trimmed(line).empty(); });
  if (numbers.empty() || std::ssize(numbers) * 6 < filled) return std::nullopt;

  std::size_t indent = std::string_view::npos;
  std::set<std::size_t> alone;
  for (const LeadingNumber& number : numbers) {
    indent = std::min(indent, number.rest.find_first_not_of(" \t"));
    if (trimmed(number.rest).empty()) alone.insert(number.line);
  }
  std::vector<std::string> plain(lines.begin(), lines.end());
  for (const LeadingNumber& number : numbers)
    plain[number.line] = alone.contains(number.line) ? "" : number.rest.substr(indent);
  for (std::size_t i = 1; i < plain.size(); ++i) {
    if (plain[i] == lines[i] && continues_comment(plain[i - 1], plain[i])) plain[i].insert(0, "// ");
  }
  if (alone.size() * 2 <= numbers.size()) alone.clear();
  std::string bare;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    if (!alone.contains(i)) bare += plain[i] + '\n';
  }
  return bare;
}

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
