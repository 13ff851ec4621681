#pragma once

// PTX's words, and what its literals and constant expressions come to.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridscope::ptx {

struct Token {
  /// Points into the PTX. A mnemonic with its modifiers is one, but `.reg.b32` is two.
  std::string_view text;
  int line;
};

std::vector<Token> tokens_of(std::string_view rest);
bool is_word(std::string_view token);
/// From the start of the first to the end of the last.
std::string_view text_of(std::span<const Token> tokens);

/// A byte outside ASCII is written as a backslash and three octal digits.
std::string unquoted(std::string_view literal);

/// Whether a constant starts with this token.
bool starts_constant(std::string_view token);
/// How many of the tokens the constant at their start takes.
std::size_t constant_length(std::span<const Token> tokens);
/// The bits of a literal or of arithmetic on `int`s; empty for anything else. A real is a double unless `single`.
std::optional<std::uint64_t> constant_bits(std::span<const Token> tokens, bool single);

}  // namespace gridscope::ptx
