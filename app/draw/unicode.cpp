#include "app/draw/unicode.hpp"

#include <utf8.h>

#include <algorithm>

namespace gridscope {
namespace {

/// A byte from 0x80 up is escaped as this character plus the byte. Those characters are in the private use area.
constexpr char32_t escape_base = 0xef00;
constexpr char32_t replacement = 0xfffd;

bool is_in(char32_t character, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::ranges::any_of(ranges, [&](auto range) { return character >= range.first && character <= range.second; });
}

bool is_escape(char32_t character) { return is_in(character, {{escape_base + 0x80, escape_base + 0xff}}); }

std::string encoded(char32_t character) { return utf8::utf32to8(std::u32string(1, character)); }

/// Text in a Chinese encoding shows as a long run of U+FFFD, so that character counts too.
bool is_written_without_spaces(char32_t character) {
  return is_in(character,
               {{0x2e80, 0x9fff}, {0xac00, 0xd7af}, {0xf900, 0xfaff}, {0xff00, replacement}, {0x20000, 0x3ffff}});
}

bool may_break_between(char32_t before, char32_t after) {
  constexpr std::u32string_view openers = U" ([{‘“〈《「『【〔（［｛";
  constexpr std::u32string_view closers = U"!),.:;?]}…’”、。々〉》」』】〕・ー！），．：；？］｝\u3099\u309a";
  return (is_written_without_spaces(before) || is_written_without_spaces(after)) && !is_invisible(after) &&
         openers.find(before) == openers.npos && closers.find(after) == closers.npos;
}

}  // namespace

std::string valid_utf8(std::string_view text) { return utf8::replace_invalid(text); }

std::string escape_bytes(std::string_view text) {
  std::string escaped;
  const auto escape = [&](std::string_view bytes) {
    for (const unsigned char byte : bytes) escaped += encoded(escape_base + byte);
  };
  while (!text.empty()) {
    const auto* const invalid = utf8::find_invalid(text.begin(), text.end());
    for (const auto* next = text.begin(); next != invalid;) {
      const auto* const start = next;
      // If the text itself has one of the private characters, its bytes are escaped too.
      is_escape(utf8::unchecked::next(next)) ? escape({start, next}) : void(escaped.append(start, next));
    }
    text = {invalid, text.end()};
    escape(text.substr(0, 1));
    text.remove_prefix(text.empty() ? 0 : 1);
  }
  return escaped;
}

std::string unescape_bytes(std::string_view escaped) {
  std::string text;
  for (const char32_t character : utf8::utf8to32(valid_utf8(escaped)))
    text += is_escape(character) ? std::string(1, static_cast<char>(character - escape_base)) : encoded(character);
  return text;
}

std::string show_escapes(std::string_view escaped) {
  std::u32string characters = utf8::utf8to32(valid_utf8(escaped));
  std::ranges::replace_if(characters, is_escape, replacement);
  return utf8::utf32to8(characters);
}

bool is_invisible(char32_t character) {
  return is_in(character, {{0x200b, 0x200f}, {0x202a, 0x202e}, {0x2060, 0x2069}, {0xfe00, 0xfe0f}});
}

std::size_t end_of_word(std::string_view text, std::size_t start) {
  const auto* next = text.begin() + start;
  for (char32_t before = utf8::unchecked::next(next); next != text.end(); before = utf8::unchecked::next(next)) {
    if (*next == ' ' || may_break_between(before, utf8::unchecked::peek_next(next))) break;
  }
  return next - text.begin();
}

}  // namespace gridscope
