#pragma once

// A PTX module as it is written: names are not resolved and instructions are not interpreted.

#include <cstdint>
#include <map>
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
  /// A number's bits, or the offset from a name.
  std::uint64_t value = 0;
  bool negated = false;
  std::vector<Operand> items;
  /// Which of its bits an initialiser takes. Never 0.
  std::uint64_t mask = ~std::uint64_t{0};

  /// What it comes to in an initialiser, if its name stands for this address.
  std::uint64_t bits_at(std::uint64_t address) const;
};

struct Instruction {
  /// With its modifiers and types: `ld.param.u64`.
  std::string mnemonic;
  std::vector<Operand> operands;
  /// The predicate after `@`; its name is empty if there is none.
  Operand guard;
  /// The line of the user's source, or 0 in code from elsewhere.
  int line = 0;

  std::string_view opcode() const { return std::string_view(mnemonic).substr(0, mnemonic.find('.')); }
};

struct Declaration {
  /// `reg`, `param`, `local`, `shared`, `const` or `global`.
  std::string space;
  NumberType type;
  std::string name;
  Count alignment = 1;
  bool is_array = false;
  /// 0 for an array of no stated length.
  Count length = 1;
  /// The 24 of `%r<24>`; else 0.
  Count numbered = 0;
  std::vector<Operand> initial;

  Count bytes() const { return length * type.bytes(); }
};

struct Label {
  std::string name;
};
struct ScopeStart {
  /// Those that stand directly in it. They are its own, also ahead of where they stand.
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
  /// The path of the source that it stands in, where the PTX says.
  std::string file;
  /// What `__launch_bounds__` allows in a block; 0 if it has none.
  Count most_threads = 0;
};

/// One item of a debug section.
struct Datum {
  int bytes;
  Operand value;
};

struct Module {
  std::vector<Declaration> variables;
  /// Only those that have a body.
  std::vector<Function> functions;
  std::map<std::string, std::vector<Datum>> sections;
};

/// Throws an `Error` with the PTX line where the text cannot be read.
/// The user's source is the file whose path ends in `user_file`; by default, the one that NVRTC is given.
Module read_module(std::string_view text, std::string_view user_file = "");

}  // namespace gridscope::ptx
