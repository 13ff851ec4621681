#include "app/source/cpp_tokens.hpp"

#include <algorithm>
#include <array>

namespace gridscope {
namespace {

using TokenKind = CppToken::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t word_length(std::string_view rest, TokenKind kind) {
  const bool number = kind == TokenKind::number;
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool member = c == '.' && length + 1 < rest.size() && starts_name(rest[length + 1]);
    const bool exponent_sign = (c == '+' || c == '-') && (rest[length - 1] == 'e' || rest[length - 1] == 'E');
    if (!(starts_name(c) || is_digit(c) || member || (number && (c == '.' || c == '\'' || exponent_sign)))) break;
  }
  return length;
}

std::size_t literal_length(std::string_view rest) {
  std::size_t length = 1;
  while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n')
    length += rest[length] == '\\' ? 2 : 1;
  return length < rest.size() && rest[length] == '\n' ? length : length + 1;
}

/// A backslash at the end of a line carries the comment on.
std::size_t line_comment_length(std::string_view rest) {
  std::size_t length = rest.find('\n');
  while (length != std::string_view::npos && rest[length - 1] == '\\') length = rest.find('\n', length + 1);
  return length;
}

/// Returns 0 if `rest` does not start with `R"delimiter(`.
std::size_t raw_literal_length(std::string_view rest) {
  constexpr std::size_t longest_opening = 19;
  const std::size_t open = rest.starts_with("R\"") ? rest.substr(0, longest_opening).find('(') : std::string_view::npos;
  if (open == std::string_view::npos) return 0;
  const std::string closing = ")" + std::string(rest.substr(2, open - 2)) + '"';
  return std::min(rest.find(closing, open), rest.size()) + closing.size();
}

/// Returns the kind and length of the token that `rest` starts with. The length may reach past the end.
std::pair<TokenKind, std::size_t> next_token(std::string_view rest) {
  if (rest.starts_with("//")) return {TokenKind::comment, line_comment_length(rest)};
  if (rest.starts_with("/*")) return {TokenKind::comment, std::min(rest.find("*/", 2), rest.size()) + 2};
  if (rest[0] == '"' || rest[0] == '\'') return {TokenKind::literal, literal_length(rest)};
  if (const std::size_t length = raw_literal_length(rest); length > 0) return {TokenKind::literal, length};
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return {TokenKind::number, word_length(rest, TokenKind::number)};
  }
  if (starts_name(rest[0])) return {TokenKind::name, word_length(rest, TokenKind::name)};
  constexpr std::array<std::string_view, 19> pairs = {"&&", "||", "<=", ">=", "==", "!=", "<<", ">>", "++", "--",
                                                      "+=", "-=", "*=", "/=", "%=", "&=", "|=", "->", "::"};
  return {TokenKind::punctuation, std::ranges::count(pairs, rest.substr(0, 2)) > 0 ? 2 : 1};
}

int depth_change(const CppToken& token) {
  if (token.text == "(" || token.text == "[" || token.text == "{") return 1;
  return token.text == ")" || token.text == "]" || token.text == "}" ? -1 : 0;
}

}  // namespace

std::vector<CppToken> cpp_tokens(std::string_view source) {
  std::vector<CppToken> tokens;
  int line = 1;
  while (!source.empty()) {
    std::string_view text = source.substr(0, 1);
    if (text.find_first_of(" \t\r\n\f") == std::string_view::npos) {
      const auto [kind, length] = next_token(source);
      text = source.substr(0, length);
      tokens.push_back({kind, text, line});
    }
    line += static_cast<int>(std::ranges::count(text, '\n'));
    source.remove_prefix(text.size());
  }
  return tokens;
}

std::vector<CppToken> cpp_tokens_without_comments(std::string_view source) {
  std::vector<CppToken> tokens = cpp_tokens(source);
  std::erase_if(tokens, [](const CppToken& token) { return token.kind == TokenKind::comment; });
  return tokens;
}

std::optional<std::size_t> closing_bracket(std::span<const CppToken> tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += depth_change(tokens[i]);
    if (depth <= 0) return i == open ? std::nullopt : std::optional(i);
  }
  return std::nullopt;
}

std::vector<std::span<const CppToken>> split_outside_brackets(std::span<const CppToken> tokens,
                                                              std::string_view separator) {
  std::vector<std::span<const CppToken>> pieces;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += depth_change(tokens[i]);
    if (depth != 0 || tokens[i].text != separator) continue;
    pieces.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  pieces.push_back(tokens.subspan(start));
  return pieces;
}

std::string_view text_at(std::span<const CppToken> tokens, std::size_t position) {
  return position < tokens.size() ? tokens[position].text : "";
}

std::string quoted_on_one_line(std::span<const CppToken> tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i - 1].text.end() != tokens[i].text.begin()) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

}  // namespace gridscope
