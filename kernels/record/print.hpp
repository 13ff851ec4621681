#pragma once

// Both engines record a call of printf in this way. The memory that the call points to may change later, so a thread
// copies all that the call needs into a message, which the host formats after the launch. A message is the format, with
// the arguments of each specifier put in right after it: eight bytes for a number, and a string with its final zero.

#include <cstdint>

namespace gridscope::record {

/// This is CUDA's limit. A specifier that needs more is printed as it stands.
inline constexpr int most_print_arguments = 32;
inline constexpr int most_message_bytes = 2048;
inline constexpr std::uint32_t most_messages = 65'536;

/// Sorts calls by thread, then by how many the thread made earlier, which must be fewer than `most_messages`.
constexpr std::uint64_t print_order(std::int64_t thread, std::uint64_t earlier) {
  return static_cast<std::uint64_t>(thread) * most_messages + earlier;
}

/// A specifier is a part of the format such as `%-8.3f`.
struct Specifier {
  static constexpr int absent = -1;
  /// This value stands for `*`.
  static constexpr int in_argument = -2;

  /// Bit n stands for `flag_letters()[n]`.
  std::uint32_t flags = 0;
  int width = absent;
  int precision = absent;
  /// This is the size of an integer argument.
  int bytes = 4;
  /// The conversion is 0 if the percent sign starts no specifier, and is plain text.
  char conversion = 0;
  int arguments = 0;
  /// The text goes on at this position.
  int end = 0;
};

constexpr const char* flag_letters() { return "-+ #0"; }

/// Returns -1 if the letter is not there.
constexpr int place_among(const char* letters, char letter) {
  for (int place = 0; letters[place] != 0; ++place) {
    if (letters[place] == letter) return place;
  }
  return -1;
}

constexpr bool takes_integer(char conversion) { return place_among("diouxX", conversion) >= 0; }
constexpr bool takes_real(char conversion) { return place_among("eEfFgGaA", conversion) >= 0; }

/// Reads a width or a precision, and moves `at` past it.
constexpr int read_amount(const auto& text, int& at, int otherwise) {
  if (text(at) == '*') {
    ++at;
    return Specifier::in_argument;
  }
  int amount = 0;
  const int start = at;
  for (; text(at) >= '0' && text(at) <= '9'; ++at) {
    if (amount < most_message_bytes) amount = amount * 10 + (text(at) - '0');
  }
  return at == start ? otherwise : amount;
}

/// Returns the specifier whose percent sign is at `start`. `text(i)` is a character, and 0 past the end.
constexpr Specifier specifier_at(const auto& text, int start, int arguments_used) {
  Specifier found;
  int at = start + 1;
  for (int flag = 0; (flag = place_among(flag_letters(), text(at))) >= 0; ++at) found.flags |= 1U << flag;
  found.width = read_amount(text, at, Specifier::absent);
  if (text(at) == '.') found.precision = read_amount(text, ++at, 0);
  if (const char size = text(at); place_among("hlLjzt", size) >= 0) {
    const bool doubled = text(++at) == size && (size == 'h' || size == 'l');
    found.bytes = size != 'h' ? 8 : doubled ? 1 : 2;
    at += doubled ? 1 : 0;
  }
  const char letter = text(at);
  if (letter == '%') return {.conversion = letter, .end = at + 1};
  found.conversion = letter;
  found.end = at + 1;
  found.arguments =
      1 + (found.width == Specifier::in_argument ? 1 : 0) + (found.precision == Specifier::in_argument ? 1 : 0);
  const bool known = takes_integer(letter) || takes_real(letter) || place_among("csp", letter) >= 0;
  return known && arguments_used + found.arguments <= most_print_arguments ? found : Specifier{.end = start + 1};
}

/// Makes the message of one call. `Memory` gives the byte at an address, or -1 outside all arrays.
template <class Memory>
class MessageWriter {
 public:
  /// Only the first `room` bytes of the message are written to `out`.
  constexpr MessageWriter(const Memory& memory, char* out, int room) : memory_(memory), out_(out), room_(room) {}

  /// Returns what CUDA's printf does: the number of arguments that it took, or -1 for a null format.
  constexpr int write(std::uint64_t format, std::uint64_t arguments) {
    if (format == 0) return -1;
    next_argument_ = arguments;
    const auto text = [&](int at) { return at < most_message_bytes ? character(format + at) : '\0'; };
    int used = 0;
    for (int at = 0; text(at) != 0;) {
      const Specifier specifier = text(at) == '%' ? specifier_at(text, at, used) : Specifier{.end = at + 1};
      for (; at < specifier.end; ++at) put(text(at));
      if (specifier.arguments > 0) copy_arguments(specifier);
      used += specifier.arguments;
    }
    return used;
  }

  /// Returns the length of the message, however little room there was.
  constexpr int bytes() const { return bytes_; }
  /// Returns whether the format or a string left its array.
  constexpr bool strayed() const { return strayed_; }

 private:
  constexpr char character(std::uint64_t address) {
    const int byte = memory_(address);
    strayed_ = strayed_ || byte < 0;
    return static_cast<char>(byte < 0 ? 0 : byte);
  }

  constexpr void put(char byte) {
    if (bytes_ < room_) out_[bytes_] = byte;
    if (bytes_ < most_message_bytes) ++bytes_;
  }

  /// Each argument is aligned to its size.
  constexpr std::uint64_t take(int bytes) {
    const std::uint64_t start = (next_argument_ + bytes - 1) & ~static_cast<std::uint64_t>(bytes - 1);
    next_argument_ = start + bytes;
    std::uint64_t bits = 0;
    for (int i = bytes - 1; i >= 0; --i) {
      const int byte = memory_(start + i);
      bits = bits << 8 | static_cast<std::uint64_t>(byte < 0 ? 0 : byte);
    }
    return bits;
  }

  constexpr std::uint64_t copy_number(int bytes) {
    const std::uint64_t bits = take(bytes);
    for (int shift = 0; shift < 64; shift += 8) put(static_cast<char>(bits >> shift));
    return bits;
  }

  /// With a precision, the string need not end in a zero.
  constexpr void copy_string(std::uint64_t address, int precision) {
    for (int i = 0; i != precision && bytes_ < most_message_bytes; ++i) {
      const char letter = address == 0 ? "(null)"[i] : character(address + i);
      if (letter == 0) break;
      put(letter);
    }
    put(0);
  }

  constexpr void copy_arguments(const Specifier& specifier) {
    if (specifier.width == Specifier::in_argument) copy_number(4);
    int precision = specifier.precision;
    if (precision == Specifier::in_argument) precision = static_cast<int>(copy_number(4));
    if (specifier.conversion == 's') return copy_string(take(8), precision);
    const bool promoted_to_int =
        takes_integer(specifier.conversion) ? specifier.bytes < 8 : specifier.conversion == 'c';
    copy_number(promoted_to_int ? 4 : 8);
  }

  const Memory& memory_;
  char* out_;
  int room_;
  int bytes_ = 0;
  std::uint64_t next_argument_ = 0;
  bool strayed_ = false;
};

}  // namespace gridscope::record
