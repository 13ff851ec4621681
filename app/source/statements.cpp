#include "app/source/statements.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

using Tokens = std::span<const CppToken>;

/// The position of the last token of the statement or head that starts at `start`.
std::size_t end_of_statement(Tokens tokens, std::size_t start) {
  if (is_any_of(tokens[start].text, {"if", "while", "for", "switch"}) && text_at(tokens, start + 1) == "(")
    return closing_bracket(tokens, start + 1).value_or(start);
  const bool is_directive = tokens[start].text == "#";
  for (std::size_t i = start; i + 1 < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    if (is_directive ? tokens[i + 1].line != tokens[i].line : text == ";") return i;
    if (is_directive) continue;
    if (text == "(" || (text == "{" && i > start && tokens[i - 1].text == "=")) {
      i = closing_bracket(tokens, i).value_or(i);
    } else if (text == "{" || text == "}") {
      return i - 1;
    }
  }
  return tokens.size() - 1;
}

/// One past the last of the subscripts and members that follow the name at `name`.
std::size_t end_of_subscripts(Tokens tokens, std::size_t name) {
  std::size_t end = name + 1;
  while (text_at(tokens, end) == "[") end = closing_bracket(tokens, end).value_or(end) + 1;
  return end > name + 1 && text_at(tokens, end) == "." ? std::min(end + 2, tokens.size()) : end;
}

}  // namespace

std::vector<Lines> statements_of(std::string_view source) {
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(source);
  std::vector<Lines> by_line(std::ranges::count(source, '\n') + 2);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_any_of(tokens[i].text, {"{", "}", ";", "else", "do"})) continue;
    const int line = tokens[i].line;
    i = end_of_statement(tokens, i);
    const Lines lines{by_line[line].first > 0 ? by_line[line].first : line, tokens[i].line};
    std::fill(by_line.begin() + lines.first, by_line.begin() + lines.last + 1, lines);
  }
  return by_line;
}

std::vector<std::string> subscripts_in(std::string_view source, const Lines& lines, std::string_view array,
                                       record::Access access) {
  using record::Access;
  std::vector<CppToken> all = cpp_tokens_without_comments(source);
  std::erase_if(all, [&](const CppToken& token) { return token.line < lines.first || token.line > lines.last; });
  const Tokens tokens = all;
  std::vector<std::string> found;
  // The right side of `+=` is evaluated first.
  std::vector<std::string> updated;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::size_t end = tokens[i].text == array ? end_of_subscripts(tokens, i) : 0;
    if (end <= i + 1) continue;
    const std::string_view before = text_at(tokens, i - 1);
    const std::string_view after = text_at(tokens, end);
    const bool updates = is_any_of(before, {"++", "--"}) ||
                         is_any_of(after, {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "++", "--"}) ||
                         (is_any_of(after, {"^", "<<", ">>"}) && text_at(tokens, end + 1) == "=");
    const bool is_atomic = before == "&" && text_at(tokens, i - 3).starts_with("atomic");
    const Access own = is_atomic ? Access::atomic : after == "=" ? Access::write : Access::read;
    if (updates ? access != Access::atomic : own == access)
      (updates ? updated : found).push_back(quoted_on_one_line(tokens.subspan(i, end - i)));
  }
  found.insert(found.end(), updated.begin(), updated.end());
  return found;
}

bool has_initialiser(std::string_view source, std::string_view name) {
  const std::vector<CppToken> tokens = cpp_tokens_without_comments(source);
  bool in_declaration = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_any_of(tokens[i].text, {"__constant__", ";"})) in_declaration = tokens[i].text != ";";
    if (in_declaration && tokens[i].text == name)
      return is_any_of(text_at(tokens, end_of_subscripts(tokens, i)), {"=", "{"});
  }
  return false;
}

}  // namespace gridscope
