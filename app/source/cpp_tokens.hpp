#pragma once

// This lexer serves text that has not been parsed: it colours code as it is typed, finds the comments in pasted text,
// and splits sizes such as `dim3(a, b)`. What a source means comes from syntax.hpp.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridscope {

struct CppToken {
  enum class Kind : std::uint8_t { name, number, literal, comment, punctuation };
  Kind kind;
  /// The text points into the source. A name takes its members along, so `blockIdx.x` is one token.
  std::string_view text;
  /// Lines count from 1.
  int line;
};

std::vector<CppToken> cpp_tokens(std::string_view source);
std::vector<CppToken> cpp_tokens_without_comments(std::string_view source);

/// Returns the position of the bracket that closes the one at `open`.
std::optional<std::size_t> closing_bracket(std::span<const CppToken> tokens, std::size_t open);

/// Returns the pieces between those `separator`s that are outside all brackets.
std::vector<std::span<const CppToken>> split_outside_brackets(std::span<const CppToken> tokens,
                                                              std::string_view separator);

/// The text is empty past either end.
std::string_view text_at(std::span<const CppToken> tokens, std::size_t position);

/// Returns the tokens on one line, with one space wherever the source has any gap.
std::string quoted_on_one_line(std::span<const CppToken> tokens);

}  // namespace gridscope
