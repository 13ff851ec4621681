#include "app/compile/marking.hpp"

#include <map>
#include <optional>

namespace gridscope {
namespace {

/// A register plus a number.
struct Sum {
  std::uint64_t base;
  Count offset;
};

bool is_register(const Operand& operand) { return operand.kind == Operand::Kind::reg; }

/// The compiler fills the buffer last of all before the call, and puts it after the function's own variables.
void hide_stores_to(const Sum& buffer, std::span<Instruction> earlier) {
  for (std::size_t i = earlier.size(); i-- > 0;) {
    Instruction& store = earlier[i];
    if (store.role == Role::compute || store.role == Role::probe_variable) continue;
    if (store.opcode != "st" || !is_register(store.operands[1]) || store.operands[1].value != buffer.base) return;
    if (store.offset < buffer.offset) return;
    store.hidden = true;
  }
}

}  // namespace

void hide_print_arguments(std::span<Instruction> instructions) {
  std::map<std::uint64_t, Sum> sums;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const std::vector<Operand>& operands = instructions[i].operands;
    const std::string& opcode = instructions[i].opcode;
    if (opcode == "add" && is_register(operands[1]) && operands[2].kind == Operand::Kind::constant) {
      sums[operands[0].value] = {operands[1].value, static_cast<Count>(operands[2].value)};
    } else if (opcode == "mov" && is_register(operands[1]) && sums.contains(operands[1].value)) {
      sums[operands[0].value] = sums[operands[1].value];
    } else if (instructions[i].role == Role::print && sums.contains(operands[2].value)) {
      hide_stores_to(sums[operands[2].value], instructions.first(i));
    }
  }
}

void mark_polling_loops(std::span<Instruction> instructions) {
  std::optional<std::size_t> last_poll;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    Instruction& instruction = instructions[i];
    if (instruction.has("cas") || instruction.has("exch") ||
        (instruction.opcode == "ld" && instruction.has("volatile"))) {
      last_poll = i;
    }
    instruction.polls = instruction.role == Role::branch && last_poll >= instruction.target;
  }
}

}  // namespace gridscope
