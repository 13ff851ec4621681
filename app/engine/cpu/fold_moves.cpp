#include "app/engine/cpu/fold_moves.hpp"

#include <map>
#include <span>

namespace gridscope::cpu {
namespace {

using Kind = Operand::Kind;

bool is_plain_move(const Instruction& instruction) {
  if (instruction.role != Role::compute || instruction.opcode != "mov" || instruction.unset) return false;
  const Operand& source = instruction.operands[1];
  const bool ticks = source.kind == Kind::special && source.value >= first_clock_register;
  return instruction.guard.kind == Kind::none && instruction.operands[0].kind == Kind::reg && !source.negated && !ticks;
}

void replace(Operand& operand, const Operand& original) { operand = {original.kind, original.value, operand.negated}; }

/// A register whose only value is a constant, or a thread's place, is replaced by that value everywhere.
void fold_constants(std::vector<Instruction>& instructions, std::size_t registers) {
  std::vector<int> writes(registers);
  for (const Instruction& instruction : instructions) for_each_result(instruction, [&](auto reg) { ++writes[reg]; });
  std::vector<Operand> constants(registers);
  for (Instruction& instruction : instructions) {
    for_each_source(instruction, [&](Operand& source) {
      if (constants[source.value].kind != Kind::none) replace(source, constants[source.value]);
    });
    if (!is_plain_move(instruction) || instruction.operands[1].kind == Kind::reg) continue;
    if (const auto reg = instruction.operands[0].value; writes[reg] == 1) constants[reg] = instruction.operands[1];
  }
}

std::vector<bool> branch_targets(const std::vector<Instruction>& instructions) {
  std::vector<bool> entered(instructions.size() + 1);
  for (const Instruction& instruction : instructions) {
    if (instruction.role == Role::branch) entered[instruction.target] = true;
  }
  return entered;
}

/// Between two targets of branches, a copy equals its original until one of them is written.
void fold_copies(std::vector<Instruction>& instructions, std::size_t registers) {
  const std::vector<bool> entered = branch_targets(instructions);
  struct Copy {
    Operand original;
    std::size_t made_at;
  };
  std::map<std::uint64_t, Copy> copies;
  std::vector<std::size_t> written_at(registers);
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    Instruction& instruction = instructions[i];
    if (entered[i]) copies.clear();
    for_each_source(instruction, [&](Operand& source) {
      const auto copy = copies.find(source.value);
      if (copy == copies.end()) return;
      const auto& [original, made_at] = copy->second;
      if (original.kind != Kind::reg || written_at[original.value] < made_at) replace(source, original);
    });
    for_each_result(instruction, [&](auto reg) {
      copies.erase(reg);
      written_at[reg] = i;
    });
    if (is_plain_move(instruction)) copies[instruction.operands[0].value] = {instruction.operands[1], i};
  }
}

/// Fusing leaves products behind that nothing reads.
bool is_droppable(const Instruction& instruction) {
  return is_plain_move(instruction) || (instruction.opcode == "mul" && instruction.operands[0].kind == Kind::reg);
}

void drop_unread_moves(std::vector<Instruction>& instructions, std::size_t registers) {
  std::vector<int> reads(registers);
  for (Instruction& instruction : instructions)
    for_each_source(instruction, [&](const Operand& source) { ++reads[source.value]; });
  const std::vector<bool> entered = branch_targets(instructions);
  // The heir is the next instruction that always runs with this one, and so can take over its count of flops.
  Instruction* heir = nullptr;
  for (std::size_t i = instructions.size(); i-- > 0;) {
    Instruction& instruction = instructions[i];
    const bool is_plain = instruction.role == Role::compute && instruction.guard.kind == Kind::none;
    if (entered[i + 1] || instruction.role == Role::branch || instruction.role == Role::exit ||
        instruction.role == Role::trap)
      heir = nullptr;
    const bool can_go = instruction.flops == 0 || (is_plain && heir != nullptr);
    if (is_droppable(instruction) && reads[instruction.operands[0].value] == 0 && can_go) {
      if (heir != nullptr) heir->flops += instruction.flops;
      instruction = {.role = Role::hint};
    } else if (is_plain) {
      heir = &instruction;
    }
  }
}

}  // namespace

void fold_moves(std::vector<Instruction>& instructions, std::size_t registers) {
  fold_constants(instructions, registers);
  fold_copies(instructions, registers);
  drop_unread_moves(instructions, registers);
}

}  // namespace gridscope::cpu
