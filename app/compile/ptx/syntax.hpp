#pragma once

// This is a PTX module as it is written. Names are not resolved, and instructions are not interpreted.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/program/number_type.hpp"

namespace gridscope::ptx {

struct Operand {
  /// `address` is `[name+value]`; `list` is `{a, b}`, `(a, b)` or `a|b`.
  enum class Kind : std::uint8_t { name, number, address, list };
  Kind kind = Kind::name;
  std::string name;
  /// The value is a number's bits, or the offset from a name.
  std::uint64_t value = 0;
  bool negated = false;
  std::vector<Operand> items;
  /// An initialiser takes these bits of the value. The mask is never 0.
  std::uint64_t mask = ~std::uint64_t{0};

  /// Returns the operand's value in an initialiser, if its name stands for this address.
  std::uint64_t bits_at(std::uint64_t address) const;
};

struct Instruction {
  /// The mnemonic has its modifiers and types: `ld.param.u64`.
  std::string mnemonic;
  std::vector<Operand> operands;
  /// The guard is the predicate after `@`. Its name is empty if there is none.
  Operand guard;
  /// The line is in the user's source. It is 0 in code from elsewhere.
  int line = 0;

  std::string_view opcode() const { return std::string_view(mnemonic).substr(0, mnemonic.find('.')); }
};

struct Declaration {
  /// The space is `reg`, `param`, `local`, `shared`, `const` or `global`, or else `array`: see local_arrays.hpp.
  std::string space;
  NumberType type;
  std::string name;
  Count alignment = 1;
  bool is_array = false;
  /// The length is 0 for an array that states none.
  Count length = 1;
  /// This is the 24 of `%r<24>`, or 0 for a single name.
  Count numbered = 0;
  std::vector<Operand> initial;

  Count bytes() const { return length * type.bytes(); }
};

struct Label {
  std::string name;
};
struct ScopeStart {
  /// These labels stand directly in the scope. They are known throughout it, also ahead of where they stand.
  std::vector<std::string> labels;
};
struct ScopeEnd {};
using Statement = std::variant<Instruction, Declaration, Label, ScopeStart, ScopeEnd>;

struct Function {
  std::string name;
  bool is_kernel = false;
  std::vector<Declaration> results;
  std::vector<Declaration> parameters;
  std::vector<Statement> body;
  /// The function is defined in this source file, if the PTX says so.
  std::string file;
  /// `__launch_bounds__` allows a block this many threads. It is 0 for a kernel without bounds.
  Count most_threads = 0;
  /// The user has declared a variable that lies in the function's local memory.
  bool has_local_variables = false;
};

/// This is one item of a debug section.
struct Datum {
  int bytes;
  Operand value;
};

struct Module {
  std::vector<Declaration> variables;
  /// The list has only the functions with a body.
  std::vector<Function> functions;
  /// The module takes the addresses of these `__device__` functions.
  std::set<std::string> pointed_to;
  std::map<std::string, std::vector<Datum>> sections;
};

/// Throws an `Error` with the PTX line where the text cannot be read.
/// The user's source is the file whose path ends in `user_file`; by default, the one that NVRTC is given.
Module read_module(std::string_view text, std::string_view user_file = "");

}  // namespace gridscope::ptx
