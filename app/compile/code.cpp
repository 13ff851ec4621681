#include "app/compile/code.hpp"

namespace gridscope {

std::string Instruction::mnemonic() const {
  std::string text = opcode;
  for (const std::string& modifier : modifiers) text += "." + modifier;
  for (const NumberType& each : {type, source_type}) {
    if (each.bits != 0) text += "." + name_of(each);
  }
  return text;
}

}  // namespace gridscope
