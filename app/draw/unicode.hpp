#pragma once

#include <string>
#include <string_view>

namespace gridscope {

/// Returns the text with U+FFFD in place of bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

/// Gives each byte that is not UTF-8 a private character of its own, so that a text input can hold it unchanged.
std::string escape_bytes(std::string_view text);
std::string unescape_bytes(std::string_view escaped);
/// Returns escaped text with U+FFFD for each escaped byte. Every character keeps its offset.
std::string show_escapes(std::string_view escaped);

constexpr bool is_control(char32_t character) { return character < 0x20 || (character >= 0x7f && character < 0xa0); }
/// Returns whether the character only steers others: a joiner, a mark of direction or a variation selector.
bool is_invisible(char32_t character);

/// Returns where the word that begins at `start` ends, in valid UTF-8. A word includes the space ahead of it. In
/// Chinese, Japanese and Korean each character is a word, together with its punctuation.
std::size_t end_of_word(std::string_view text, std::size_t start);

}  // namespace gridscope
