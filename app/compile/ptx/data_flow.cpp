#include "app/compile/ptx/data_flow.hpp"

#include "app/compile/ptx/editor.hpp"
#include "kernels/record/fill.hpp"

namespace gridscope {
namespace {

bool overwrites(const Instruction& instruction, std::uint64_t reg) {
  bool found = false;
  for_each_result(instruction, [&](std::uint64_t result) { found = found || result == reg; });
  return found && instruction.guard.kind == Operand::Kind::none;
}

std::vector<std::vector<std::size_t>> predecessors_of(std::span<const Instruction> all) {
  std::vector<std::vector<std::size_t>> predecessors(all.size() + 1);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Role role = all[i].role;
    if (role == Role::branch) predecessors[all[i].target].push_back(i);
    if (all[i].guard.kind != Operand::Kind::none || (role != Role::branch && role != Role::trap && role != Role::exit))
      predecessors[i + 1].push_back(i);
  }
  return predecessors;
}

/// Returns whether the register does more for the instruction than give it a value to compute with, store or pass on.
bool is_steered_by(const Instruction& instruction, std::uint64_t reg) {
  const auto is_it = [&](const Operand& operand) { return operand.kind == Operand::Kind::reg && operand.value == reg; };
  const auto is_operand = [&](std::size_t i) {
    return i < instruction.operands.size() && is_it(instruction.operands[i]);
  };
  switch (instruction.role) {
    case Role::compute: return instruction.divides_integers() && (is_operand(2) || is_it(instruction.guard));
    case Role::access: return is_operand(1) || is_it(instruction.guard);
    case Role::collective: return is_operand(2) || is_operand(4) || is_operand(5) || is_it(instruction.guard);
    case Role::barrier: return is_it(instruction.guard);
    case Role::probe_variable:
    case Role::probe_real:
    case Role::probe_comparison: return false;
    default: return true;
  }
}

}  // namespace

Writers writers_of(const Code& code) {
  Writers writers(code.register_bits.size());
  for (std::size_t i = 0; i < code.instructions.size(); ++i)
    for_each_result(code.instructions[i], [&](std::uint64_t reg) { writers[reg].push_back(i); });
  return writers;
}

std::map<std::size_t, std::vector<Operand>> live_at(const Code& code, const std::vector<std::size_t>& positions) {
  const std::vector<Instruction>& all = code.instructions;
  const std::vector<std::vector<std::size_t>> predecessors = predecessors_of(all);
  std::vector<std::vector<std::size_t>> readers(code.register_bits.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].is_probe()) for_each_source(all[i], [&](const Operand& source) { readers[source.value].push_back(i); });
  }
  std::map<std::size_t, std::vector<Operand>> live;
  std::vector<std::size_t> last_live(all.size(), readers.size());
  for (std::size_t reg = 0; reg < readers.size(); ++reg) {
    for (std::vector<std::size_t>& pending = readers[reg]; !pending.empty();) {
      const std::size_t position = pending.back();
      pending.pop_back();
      if (std::exchange(last_live[position], reg) == reg) continue;
      for (const std::size_t earlier : predecessors[position]) {
        if (!overwrites(all[earlier], reg)) pending.push_back(earlier);
      }
    }
    for (const std::size_t position : positions) {
      if (last_live[position] == reg) live[position].push_back({Operand::Kind::reg, reg});
    }
  }
  return live;
}

bool is_steered_by_data(const Code& code) {
  const std::vector<Instruction>& all = code.instructions;
  std::vector<std::vector<std::size_t>> readers(code.register_bits.size());
  std::vector<std::uint64_t> pending;
  const auto taint = [&](const Instruction& writer) {
    for_each_result(writer, [&](std::uint64_t reg) { pending.push_back(reg); });
  };
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].role == Role::print) return true;
    for_each_source(all[i], [&](const Operand& source) { readers[source.value].push_back(i); });
    if (all[i].role == Role::access || all[i].role == Role::active_mask || all[i].reads_clock()) taint(all[i]);
  }
  while (!pending.empty()) {
    const std::uint64_t reg = pending.back();
    pending.pop_back();
    for (const std::size_t position : std::exchange(readers[reg], {})) {
      if (is_steered_by(all[position], reg)) return true;
      taint(all[position]);
    }
  }
  return false;
}

void add_unset_variables(Code& code) {
  std::vector<Instruction> moves;
  for (std::map live = live_at(code, {0}); const Operand& reg : live[0]) {
    const int bits = code.register_bits[reg.value];
    const NumberType type{bits == 1 ? NumberType::Kind::predicate : NumberType::Kind::untyped, bits};
    moves.push_back({.opcode = "mov",
                     .type = type,
                     .operands = {reg, constant(widened(~std::uint64_t{0} / 0xff * record::unset_byte, type))},
                     .unset = true});
  }
  for (Instruction& each : code.instructions) each.target += each.role == Role::branch ? moves.size() : 0;
  code.instructions.insert(code.instructions.begin(), moves.begin(), moves.end());
  code.may_read_unset = code.may_read_unset || !moves.empty();
}

}  // namespace gridscope
