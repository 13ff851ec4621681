#pragma once

// A whole program and gridscope talk in these messages. The program sends a `Call`, and then carries out `Order`s until
// one finishes the call.

#include <array>
#include <cstdint>

namespace gridscope::runtime {

/// A word is an integer or a pointer. Of a narrower argument only the low bits count.
using Word = std::uint64_t;

inline constexpr const char* channel_variable = "GRIDSCOPE_CHANNEL";
/// Only a confined program has this variable. It names the folder that the working folder stands in for.
inline constexpr const char* source_folder_variable = "GRIDSCOPE_SOURCE_FOLDER";

/// Device memory is at these addresses, where Linux maps nothing. So host code that reads it stops at once.
inline constexpr Word first_device_address = 0x2B67'0000'0000;
inline constexpr Word device_address_end = 0x5000'0000'0000;

/// A frame belongs to a function that is waiting for the call.
struct Frame {
  /// This address lies inside the instruction that the function has come to.
  Word instruction;
  /// The debug information counts the places of the function's variables from this address.
  Word base;
};

using Words = std::array<Word, 10>;

/// This is what the program has tried to read so far, and has not got.
struct Lack {
  bool input;
  /// This is the start of the last name that could not be opened, or empty.
  std::array<char, 63> file;
};

struct Call {
  std::array<char, 64> name;
  Words words;
  Word thread;
  Lack lack;
  /// The innermost frame comes first. Unused frames are zeros.
  std::array<Frame, 24> frames;
};

inline constexpr Word page_bytes = 4096;

/// Host code may do this with some pages. Anything else sends the call "touched", and is tried again if that gives 1.
enum class Allowed : std::uint8_t { nothing, reading, everything };

/// Each command is listed with the words that it takes, and with what the program sends back.
enum class Command : std::uint8_t {
  /// Takes the call's result.
  finish,
  /// Takes an address and a size. Sends how many of the bytes can be read, and those bytes.
  read,
  /// Takes an address and a size, and then the bytes. Sends how many could be written.
  write,
  /// Takes an address, a size, and 32 bits to fill the memory with. Sends 1 if the memory was mapped.
  map,
  /// Takes an address and a size.
  unmap,
  /// Takes an address, a size and an `Allowed`.
  guard,
  /// Takes a size, and then the text.
  print,
  /// Takes a function and three arguments. Sends a word when the function has returned.
  invoke,
  /// Takes an address. Sends the start and the size of the heap's block that holds it, or zeros.
  find_block,
};

struct Order {
  Command command;
  std::array<Word, 4> words;
};

}  // namespace gridscope::runtime
