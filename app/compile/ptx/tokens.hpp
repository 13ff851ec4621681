#pragma once

// These functions split PTX into tokens, and evaluate its literals and constant expressions.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridscope::ptx {

struct Token {
  /// The text points into the PTX. A mnemonic with its modifiers is one token, but `.reg.b32` is two.
  std::string_view text;
  int line;
};

std::vector<Token> tokens_of(std::string_view rest);
bool is_word(std::string_view token);
/// Returns the text from the start of the first token to the end of the last.
std::string_view text_of(std::span<const Token> tokens);

/// A byte outside ASCII is written as a backslash and three octal digits.
std::string unquoted(std::string_view literal);

bool starts_constant(std::string_view token);
/// Returns how many tokens the constant at the start has.
std::size_t constant_length(std::span<const Token> tokens);
/// Returns the bits of a literal or of arithmetic on `int`s, and nothing for anything else. A real is a double unless
/// `single` is set.
std::optional<std::uint64_t> constant_bits(std::span<const Token> tokens, bool single);

}  // namespace gridscope::ptx
