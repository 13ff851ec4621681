#include "app/compile/ptx/tokens.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>

#include "app/base/words.hpp"
#include "app/compile/ptx/integer_expression.hpp"
#include "kernels/record/record.hpp"

namespace gridscope::ptx {
namespace {

constexpr std::string_view warp_size_name = "WARP_SZ";

bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

bool starts_number(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

bool is_operator(std::string_view token) {
  return token.size() == 1 && std::string_view("+-*/%&|^~!<>=").find(token) != std::string_view::npos;
}

std::size_t token_length(std::string_view rest) {
  if (rest.starts_with("//")) return rest.find('\n');
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size()) + 2;
  if (rest[0] == '"') return std::min(rest.find('"', 1), rest.size()) + 1;
  std::size_t length = 0;
  while (length < rest.size() && in_word(rest[length]) && (length == 0 || rest[0] != '.' || rest[length] != '.'))
    length += rest.substr(length + 1).starts_with("::") ? 3 : 1;
  // An exponent may have a sign.
  if (double real = 0; starts_number(rest) && (rest[length - 1] == 'e' || rest[length - 1] == 'E'))
    length = std::max<std::size_t>(length, std::from_chars(rest.begin(), rest.end(), real).ptr - rest.begin());
  return std::max<std::size_t>(length, 1);
}

std::uint64_t real_bits(double value, bool single) {
  return single ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : std::bit_cast<std::uint64_t>(value);
}

/// Reads an integer or a real as in C, or the bits of `0f3F800000` or `0d4070000000000000`.
std::optional<std::uint64_t> literal_bits(std::string_view text, bool negative, bool single) {
  const bool prefixed = text.size() > 2 && text[0] == '0' && text.find_first_of("xXfFdDbB") == 1;
  if (double real = 0; !prefixed && text.find_first_of(".eE") != std::string_view::npos) {
    if (std::from_chars(text.begin(), text.end(), real).ptr != text.end()) return std::nullopt;
    return real_bits(negative ? -real : real, single);
  }
  const auto has_prefix = [&](std::string_view letters) { return prefixed && text.find_first_of(letters) == 1; };
  const int base = !text.starts_with('0') ? 10 : !prefixed ? 8 : has_prefix("bB") ? 2 : 16;
  const char* const end = text.end() - (text.ends_with('U') ? 1 : 0);
  std::uint64_t value = 0;
  const auto [stop, failure] = std::from_chars(text.begin() + (prefixed ? 2 : 0), end, value, base);
  if (failure != std::errc() || stop != end) return std::nullopt;
  if (has_prefix("fF")) return value ^ (negative ? 1U << 31 : 0);
  if (has_prefix("dD"))
    return real_bits(negative ? -std::bit_cast<double>(value) : std::bit_cast<double>(value), single);
  return negative ? 0 - value : value;
}

}  // namespace

std::vector<Token> tokens_of(std::string_view rest) {
  std::vector<Token> tokens;
  for (int line = 1; !rest.empty();) {
    const std::string_view text = rest.substr(0, token_length(rest));
    const bool blank = std::isspace(static_cast<unsigned char>(text[0])) != 0;
    if (!blank && !text.starts_with("//") && !text.starts_with("/*")) tokens.push_back({text, line});
    line += static_cast<int>(std::ranges::count(text, '\n'));
    rest.remove_prefix(text.size());
  }
  return tokens;
}

bool is_word(std::string_view token) { return !token.empty() && in_word(token[0]); }

std::string_view text_of(std::span<const Token> tokens) {
  return tokens.empty() ? "" : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

std::string unquoted(std::string_view literal) {
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    unsigned char byte = literal[i];
    if (byte == '\\') {
      const char* digits = &literal[++i];
      byte = *digits;
      if (i + 3 < literal.size() && std::from_chars(digits, digits + 3, byte, 8).ptr == digits + 3) i += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

bool starts_constant(std::string_view token) {
  return starts_number(token) || is_any_of(token, {"-", "+", "~", "(", warp_size_name});
}

std::size_t constant_length(std::span<const Token> tokens) {
  bool wants_operand = true;
  std::size_t length = 0;
  for (int depth = 0; length < tokens.size(); ++length) {
    const std::string_view token = tokens[length].text;
    if (token == "(" && wants_operand) {
      ++depth;
    } else if (token == ")" && depth > 0) {
      --depth;
    } else if (is_operator(token) || (wants_operand && is_word(token))) {
      wants_operand = is_operator(token);
    } else {
      break;
    }
  }
  return length;
}

std::optional<std::uint64_t> constant_bits(std::span<const Token> tokens, bool single) {
  const bool has_sign = tokens.size() == 2 && is_any_of(tokens[0].text, {"-", "+"});
  if ((tokens.size() == 1 || has_sign) && starts_number(tokens.back().text))
    return literal_bits(tokens.back().text, tokens[0].text == "-", single);
  return integer_value(cpp_tokens_without_comments(text_of(tokens)), [](std::string_view name) {
    return name == warp_size_name ? std::optional<Count>(record::warp_size) : std::nullopt;
  });
}

}  // namespace gridscope::ptx
