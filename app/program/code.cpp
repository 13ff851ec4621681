#include "app/program/code.hpp"

namespace gridscope {

std::string Instruction::mnemonic() const {
  std::string text = opcode;
  for (const std::string& modifier : modifiers) text += "." + modifier;
  for (const NumberType& each : {type, source_type}) {
    if (each.bits != 0) text += "." + name_of(each);
  }
  return text;
}

bool Code::has_loops() const {
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    if (instructions[i].role == Role::branch && instructions[i].target <= i) return true;
  }
  return false;
}

}  // namespace gridscope
