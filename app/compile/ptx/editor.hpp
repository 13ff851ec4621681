#pragma once

#include <functional>

#include "app/program/code.hpp"

namespace gridscope {

inline Operand constant(std::uint64_t bits) { return {Operand::Kind::constant, bits}; }

/// Replaces a code's instructions one by one. Branches keep their destinations.
class CodeEditor {
 public:
  explicit CodeEditor(Code& code) : code_(code) {}

  /// `replace` gets each instruction with its old position, and adds what is to stand in its place. New instructions
  /// take the old one's line and guard.
  void edit(const std::function<void(Instruction, std::size_t)>& replace);

  void add(Instruction instruction) { code_.instructions.push_back(std::move(instruction)); }
  Operand new_register(int bits);
  void assign(const Operand& result, std::string_view mnemonic, std::vector<Operand> sources);
  /// Returns a new register that holds the result.
  Operand value(int bits, std::string_view mnemonic, std::vector<Operand> sources);
  /// Adds a load or a store that the source does not show.
  void add_hidden(record::Access access, const Operand& address, Count offset, const Operand& data);

 protected:
  Code& code() const { return code_; }
  const Operand& guard() const { return guard_; }

 private:
  Code& code_;
  int line_ = 0;
  Operand guard_;
};

}  // namespace gridscope
