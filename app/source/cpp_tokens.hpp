#pragma once

// Just enough of C++'s lexical rules to quote, highlight and match brackets in source. Meaning comes from the compiler.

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
  /// Points into the source. A name takes its members along: `blockIdx.x` is one.
  std::string_view text;
  /// From 1.
  int line;
};

std::vector<CppToken> cpp_tokens(std::string_view source);
std::vector<CppToken> cpp_tokens_without_comments(std::string_view source);

/// The position of the bracket that closes the one at `open`.
std::optional<std::size_t> closing_bracket(std::span<const CppToken> tokens, std::size_t open);

/// The same for the `<` of a template. The token found may be `>>`.
std::optional<std::size_t> closing_angle(std::span<const CppToken> tokens, std::size_t open);

/// The items of a list of parameters or arguments, in which `pair<A, B>` is one.
std::vector<std::span<const CppToken>> split_list(std::span<const CppToken> tokens);
/// The pieces between those `separator`s that are outside all brackets.
std::vector<std::span<const CppToken>> split_outside_brackets(std::span<const CppToken> tokens,
                                                              std::string_view separator);

/// Empty past either end.
std::string_view text_at(std::span<const CppToken> tokens, std::size_t position);
bool has(std::span<const CppToken> tokens, std::string_view text);
/// `block` for `block.x`.
std::string_view without_members(std::string_view name);

/// The tokens on one line, with one space wherever the source has any gap.
std::string quoted_on_one_line(std::span<const CppToken> tokens);

}  // namespace gridscope
