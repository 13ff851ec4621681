#pragma once

// Just enough of C++'s lexical rules to quote, highlight and match brackets in source. Meaning comes from the compiler.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridscope {

struct CppToken {
  enum class Kind : std::uint8_t { name, number, literal, comment, punctuation };
  Kind kind;
  /// Points into the source. A name takes its members along: `blockIdx.x` is one.
  std::string_view text;
  /// From 1.
  int line;
};

std::vector<CppToken> cpp_tokens(std::string_view source);
std::vector<CppToken> cpp_tokens_without_comments(std::string_view source);

/// The position of the bracket that closes the one at `open`.
std::optional<std::size_t> closing_bracket(std::span<const CppToken> tokens, std::size_t open);

/// The pieces between those `separator`s that are outside all brackets.
std::vector<std::span<const CppToken>> split_outside_brackets(std::span<const CppToken> tokens,
                                                              std::string_view separator);

/// The tokens on one line, with one space wherever the source has any gap.
std::string quoted_on_one_line(std::span<const CppToken> tokens);

}  // namespace gridscope
