#include "app/base/cpp_tokens.hpp"

#include <algorithm>
#include <array>

namespace gridscope {
namespace {

using Kind = CppToken::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t word_length(std::string_view rest, bool number) {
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
  return length + 1;
}

/// The kind and length of the token that `rest` starts with. The length may reach past the end.
std::pair<Kind, std::size_t> next_token(std::string_view rest) {
  if (rest.starts_with("//")) return {Kind::comment, rest.find('\n')};
  if (rest.starts_with("/*")) return {Kind::comment, std::min(rest.find("*/", 2), rest.size()) + 2};
  if (rest[0] == '"' || rest[0] == '\'') return {Kind::literal, literal_length(rest)};
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return {Kind::number, word_length(rest, true)};
  }
  if (starts_name(rest[0])) return {Kind::name, word_length(rest, false)};
  constexpr std::array<std::string_view, 19> pairs = {"&&", "||", "<=", ">=", "==", "!=", "<<", ">>", "++", "--",
                                                      "+=", "-=", "*=", "/=", "%=", "&=", "|=", "->", "::"};
  return {Kind::punctuation, std::ranges::count(pairs, rest.substr(0, 2)) > 0 ? 2 : 1};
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
    if (text.find_first_of(" \t\r\n") == std::string_view::npos) {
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
  std::erase_if(tokens, [](const CppToken& token) { return token.kind == Kind::comment; });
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

std::string quoted_on_one_line(std::span<const CppToken> tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i - 1].text.end() != tokens[i].text.begin()) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

}  // namespace gridscope
