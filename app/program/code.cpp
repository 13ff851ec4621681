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

std::size_t Instruction::results() const {
  switch (role) {
    case Role::collective: return 2;
    case Role::barrier: return operands.empty() ? 0 : 1;
    case Role::compute:
    case Role::argument:
    case Role::access:
    case Role::active_mask:
    case Role::print: return 1;
    default: return 0;
  }
}

record::ShuffleMode shuffle_mode_of(const Instruction& shuffle) {
  using enum record::ShuffleMode;
  return shuffle.has("up") ? up : shuffle.has("down") ? down : shuffle.has("bfly") ? butterfly : index;
}

Count Code::local_bytes() const {
  Count bytes = 0;
  for (const Symbol& symbol : symbols) bytes += symbol.space == record::Space::local ? local_room_for(symbol.bytes) : 0;
  return bytes;
}

bool Code::has_loops() const {
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    if (instructions[i].role == Role::branch && instructions[i].target <= i) return true;
  }
  return false;
}

}  // namespace gridscope
