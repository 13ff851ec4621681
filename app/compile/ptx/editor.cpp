#include "app/compile/ptx/editor.hpp"

#include <utility>

#include "app/program/opcodes.hpp"

namespace gridscope {

void CodeEditor::edit(const std::function<void(Instruction, std::size_t)>& replace) {
  std::vector<std::uint32_t> positions;
  for (Instruction& instruction : std::exchange(code_.instructions, {})) {
    positions.push_back(static_cast<std::uint32_t>(code_.instructions.size()));
    line_ = instruction.line;
    guard_ = instruction.guard;
    const int flops = std::exchange(instruction.flops, 0);
    replace(std::move(instruction), positions.size() - 1);
    if (code_.instructions.size() > positions.back()) code_.instructions[positions.back()].flops = flops;
  }
  for (Instruction& instruction : code_.instructions) {
    if (instruction.role == Role::branch) instruction.target = positions[instruction.target];
  }
}

Operand CodeEditor::new_register(int bits) {
  code_.register_bits.push_back(bits);
  return {Operand::Kind::reg, code_.register_bits.size() - 1};
}

void CodeEditor::assign(const Operand& result, std::string_view mnemonic, std::vector<Operand> sources) {
  if (result.kind == Operand::Kind::none) return;
  sources.insert(sources.begin(), result);
  Instruction instruction = instruction_named(mnemonic, sources.size(), line_);
  instruction.operands = std::move(sources);
  instruction.guard = guard_;
  add(std::move(instruction));
}

Operand CodeEditor::value(int bits, std::string_view mnemonic, std::vector<Operand> sources) {
  const Operand result = new_register(bits);
  assign(result, mnemonic, std::move(sources));
  return result;
}

void CodeEditor::add_hidden(record::Access access, const Operand& address, Count offset, const Operand& data) {
  const bool reads = access == record::Access::read;
  const NumberType type{NumberType::Kind::untyped, code_.register_bits[data.value]};
  add({.role = Role::access,
       .opcode = reads ? "ld" : "st",
       .type = type,
       .operands = reads ? std::vector{data, address} : std::vector{Operand(), address, data},
       .offset = offset,
       .target = static_cast<std::uint32_t>(code_.accesses.size()),
       .line = line_,
       .hidden = true});
  code_.accesses.push_back({line_, access, type});
}

}  // namespace gridscope
