#include "app/compile/roles.hpp"

#include <algorithm>

namespace gridscope {
namespace {

/// What is known of a register. Nothing is followed through memory: `j = index[i]` is no thread's place.
struct Origin {
  IndexParts parts = 0;
  /// Set if it is that parameter, give or take a constant.
  std::optional<std::size_t> parameter;
  std::optional<Count> constant;
  /// The pointer parameter that it is, and the parameter that has multiplied blockIdx.x on the way to it.
  std::optional<std::size_t> pointer;
  std::optional<std::size_t> turned_pitch;
};

/// Library code, such as that of `thread_rank()`, reads every axis whichever the kernel is written for.
IndexParts axes_written_for(std::string_view source) {
  IndexParts parts = parts_along(0);
  for (const int axis : {1, 2}) {
    for (const std::string_view name : {"Idx.", "_index()."}) {
      if (source.find(std::string(name) + axis_name(axis)) != std::string_view::npos) parts |= parts_along(axis);
    }
  }
  return parts;
}

class DataFlow {
 public:
  explicit DataFlow(Program& program)
      : program_(program),
        origins_(program.code.register_bits.size()),
        seen_(program.variables.size()),
        followed_(axes_written_for(program.source)) {}

  /// One pass in program order is enough, as only first values matter.
  void run() && {
    for (const Instruction& instruction : program_.code.instructions) {
      if (instruction.role == Role::probe_variable && !seen_[instruction.target]) {
        seen_[instruction.target] = true;
        program_.variables[instruction.target].computed_from = of(instruction.operands[0]).parts;
      }
      if (instruction.role == Role::probe_comparison) note_bound(instruction);
      if (instruction.operands.empty() || instruction.operands[0].kind != Operand::Kind::reg) continue;
      if (instruction.role == Role::argument) note_argument(instruction);
      if (instruction.role == Role::compute) follow(instruction);
    }
  }

 private:
  Origin of(const Operand& operand) const {
    if (operand.kind == Operand::Kind::reg) return origins_[operand.value];
    if (operand.kind == Operand::Kind::constant) return {.constant = static_cast<Count>(operand.value)};
    const bool is_index = operand.kind == Operand::Kind::special && operand.value < block_dim_register;
    return {.parts = static_cast<IndexParts>(is_index ? 1 << operand.value & followed_ : 0)};
  }

  void note_argument(const Instruction& load) {
    const auto found = std::ranges::find(program_.parameters, load.offset, &Parameter::offset);
    if (found == program_.parameters.end() || !found->type.is_integer()) return;
    Origin& origin = origins_[load.operands[0].value];
    (found->element ? origin.pointer : origin.parameter) = found - program_.parameters.begin();
  }

  void follow(const Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    Origin result;
    for (const Operand& operand : operands) result.parts |= of(operand).parts;
    program_.parts_read |= result.parts;
    const Origin a = operands.size() > 1 ? of(operands[1]) : Origin();
    const Origin b = operands.size() > 2 ? of(operands[2]) : Origin();
    if (instruction.opcode == "mov" || instruction.opcode == "cvt")
      result = {result.parts, a.parameter, a.constant, a.pointer};
    if ((instruction.opcode == "add" || instruction.opcode == "sub") && b.constant) result.parameter = a.parameter;
    result.turned_pitch = a.turned_pitch ? a.turned_pitch : b.turned_pitch;
    for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
      if (instruction.opcode == "mul" && one.parameter && other.parts != 0) {
        program_.pitches.insert(*one.parameter);
        if ((other.parts & any_block_idx) == (parts_along(0) & any_block_idx)) result.turned_pitch = one.parameter;
      }
      if (instruction.opcode == "add" && one.pointer && other.turned_pitch)
        program_.turned_pitches.emplace(*one.pointer, *other.turned_pitch);
    }
    origins_[operands[0].value] = result;
  }

  void note_bound(const Instruction& probe) {
    const Comparison& comparison = program_.comparisons[probe.target];
    const std::string& relation = comparison.relation;
    if (relation == "==" || relation == "!=" || comparison.type.is_floating()) return;
    const bool index_first = of(probe.operands[1]).parts != 0;
    const Origin index = of(probe.operands[index_first ? 1 : 2]);
    const Origin limit = of(probe.operands[index_first ? 2 : 1]);
    if (index.parts == 0 || limit.parts != 0 || (!limit.parameter && limit.constant.value_or(0) <= 1)) return;
    program_.bounds.push_back({index.parts, limit.parameter, limit.constant.value_or(0), probe.target});
  }

  Program& program_;
  std::vector<Origin> origins_;
  std::vector<bool> seen_;
  IndexParts followed_;
};

}  // namespace

void find_roles(Program& program) { DataFlow(program).run(); }

}  // namespace gridscope
