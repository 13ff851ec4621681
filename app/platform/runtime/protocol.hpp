#pragma once

// What a whole program and gridscope say to each other. The program sends a `Call`, and then carries out `Order`s until
// one finishes the call.

#include <array>
#include <cstdint>

namespace gridscope::runtime {

/// An integer or a pointer. Of a narrower argument only the low bits count.
using Word = std::uint64_t;

inline constexpr const char* channel_variable = "GRIDSCOPE_CHANNEL";

/// Device memory is at these addresses, where Linux maps nothing. So host code that reads it stops at once.
inline constexpr Word first_device_address = 0x2B67'0000'0000;
inline constexpr Word device_address_end = 0x5000'0000'0000;

/// A function that is waiting for the call.
struct Frame {
  /// Inside the instruction that it has come to.
  Word instruction;
  /// What the debug information counts its variables' places from.
  Word base;
};

using Words = std::array<Word, 10>;

struct Call {
  std::array<char, 64> name;
  Words words;
  Word thread;
  /// The innermost first, then zeros.
  std::array<Frame, 24> frames;
};

/// With the words that each takes, and what the program sends back.
enum class Command : std::uint8_t {
  /// Result.
  finish,
  /// Address, bytes. Sends how many of them can be read, and those.
  read,
  /// Address, bytes, and then the bytes. Sends how many could be written.
  write,
  /// Address, bytes. Sends 1 if it worked.
  map,
  /// Address, bytes.
  unmap,
  /// Bytes, and then the text.
  print,
  /// Function, and three arguments. Sends a word when it has returned.
  invoke,
  /// Address. Sends the start and the size of the block of the heap that holds it, or zeros.
  find_block,
};

struct Order {
  Command command;
  std::array<Word, 4> words;
};

}  // namespace gridscope::runtime
