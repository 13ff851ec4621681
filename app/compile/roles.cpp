#include "app/compile/roles.hpp"

#include <algorithm>

#include "app/base/words.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

/// This is what is known of a register. Nothing is followed through memory: `j = index[i]` is no thread's place.
struct Origin {
  IndexParts parts = 0;
  /// The register holds this parameter, give or take a constant.
  std::optional<std::size_t> parameter;
  std::optional<Count> constant;
  /// The register holds this pointer parameter. `turned_pitch` has multiplied blockIdx.x on the way to the register.
  std::optional<std::size_t> pointer;
  std::optional<std::size_t> turned_pitch;
  /// The register holds an address that was computed from this pointer parameter.
  std::optional<std::size_t> array;
  /// The register was computed from an element of this pointer parameter.
  std::optional<std::size_t> loaded_from;
};

bool reads_special(const Instruction& instruction, int special) {
  return std::ranges::any_of(instruction.operands, [&](const Operand& operand) {
    return operand.kind == Operand::Kind::special && std::cmp_equal(operand.value, special);
  });
}

/// Returns, for each register, whether its value reaches an access, a branch or another effect. Debug PTX also computes
/// the variables that nothing uses.
std::vector<bool> live_registers(const Code& code) {
  std::vector<bool> live(code.register_bits.size());
  std::vector<std::vector<const Instruction*>> writers(live.size());
  std::vector<const Instruction*> pending;
  for (const Instruction& each : code.instructions) {
    if (each.role == Role::compute && each.operands[0].kind == Operand::Kind::reg)
      writers[each.operands[0].value].push_back(&each);
    if (each.role != Role::compute && !each.is_probe()) pending.push_back(&each);
  }
  const auto use = [&](const Operand& operand) {
    if (operand.kind != Operand::Kind::reg || live[operand.value]) return;
    live[operand.value] = true;
    pending.insert(pending.end(), writers[operand.value].begin(), writers[operand.value].end());
  };
  while (!pending.empty()) {
    const Instruction& user = *pending.back();
    pending.pop_back();
    std::ranges::for_each(user.operands, use);
    use(user.guard);
  }
  return live;
}

/// A kernel that writes nothing is still being written, so all its variables count, used or not.
bool is_unfinished(const Code& code) {
  return std::ranges::none_of(code.instructions, [](const Instruction& each) {
    return each.role == Role::print || (each.role == Role::access && each.opcode != "ld");
  });
}

/// Returns the instructions that say how the kernel uses its index. Those of an unused variable say nothing.
std::vector<const Instruction*> telling_instructions(const Code& code) {
  const std::vector<bool> live = live_registers(code);
  const auto is_live = [&](const Instruction& each) {
    const bool only_computes = each.role == Role::compute || each.role == Role::probe_comparison;
    return !only_computes || each.operands[0].kind != Operand::Kind::reg || live[each.operands[0].value];
  };
  const bool all_count = is_unfinished(code);
  std::vector<const Instruction*> telling;
  for (const Instruction& each : code.instructions) {
    if (all_count || is_live(each)) telling.push_back(&each);
  }
  return telling;
}

/// Says whether the kernel uses a component of threadIdx, blockIdx or blockDim. The code alone cannot tell: a copy of
/// threadIdx reads every axis, and so does library code such as `thread_rank()`.
bool uses_component(const Program& program, std::span<const Instruction* const> instructions, int vector, int axis) {
  const Syntax& syntax = *program.syntax;
  const std::string name = vector == thread_idx_register  ? "threadIdx"
                           : vector == block_idx_register ? "blockIdx"
                                                          : "blockDim";
  std::set<int> lines;
  for (const Instruction* each : instructions) {
    if (reads_special(*each, vector + axis)) lines.insert(each->line);
  }
  const auto counts = [&](const Node& node) {
    return !is_in_unused_variable(syntax, node) || is_unfinished(program.code);
  };
  const auto is_component = [&](const Node& node) {
    return node.is(Node::Kind::member, std::string(1, axis_name(axis))) && counts(node);
  };
  const auto shows_use = [&](const Node* node) {
    if (node->kind == Node::Kind::unparsed) return true;
    // Cooperative groups have `thread_index()` and `group_index()`.
    const bool asks_group = node->kind == Node::Kind::call && node->first_child().name.ends_with("_index");
    if (!asks_group && !node->is(Node::Kind::name, name)) return false;
    if (node->parent()->kind == Node::Kind::member && node->parent()->name.size() == 1)
      return is_component(*node->parent());
    const Node* function = node->enclosing(Node::Kind::function);
    return function != nullptr && counts(*node) && std::ranges::any_of(function->subtree(), is_component);
  };
  return std::ranges::any_of(lines, [&](int line) {
    const std::vector<const Node*> nodes = nodes_of_statement(syntax, line);
    return nodes.empty() || std::ranges::any_of(nodes, shows_use);
  });
}

/// A pointer in a struct is copied through local memory, so only the source tells where an atomic on it goes.
void note_sums_in_source(const Syntax& syntax, int line, std::set<std::string>& summed_into) {
  for (const Node* node : nodes_of_statement(syntax, line)) {
    const std::vector<const Node*> parts = node->children();
    if (node->kind == Node::Kind::call && parts.size() > 1 && is_any_of(parts[0]->name, {"atomicAdd", "atomicInc"}))
      summed_into.insert(array_in(parts[1]->kind == Node::Kind::binary ? parts[1]->first_child() : *parts[1]));
  }
}

class DataFlow {
 public:
  explicit DataFlow(Program& program)
      : program_(program),
        origins_(program.code.register_bits.size()),
        seen_(program.variables.size()),
        instructions_(telling_instructions(program.code)) {
    for (const int axis : {1, 2}) {
      if (uses_component(program, instructions_, thread_idx_register, axis) ||
          uses_component(program, instructions_, block_idx_register, axis))
        followed_ |= parts_along(axis);
    }
    program.reads_block_height = uses_component(program, instructions_, block_dim_register, 1);
  }

  /// One pass in program order is enough, as only first values matter.
  void run() && {
    for (const Instruction* each : instructions_) {
      const Instruction& instruction = *each;
      if (instruction.opcode == "atom" && (instruction.has("add") || instruction.has("inc"))) note_sum(instruction);
      if (instruction.role == Role::probe_variable && !seen_[instruction.target]) {
        seen_[instruction.target] = true;
        program_.variables[instruction.target].computed_from = of(instruction.operands[0]).parts;
      }
      if (instruction.role == Role::probe_comparison) note_bound(instruction);
      if (instruction.role == Role::access) note_access(instruction);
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
    origin.array = origin.pointer;
  }

  void note_access(const Instruction& access) {
    const Origin address = of(access.operands[1]);
    if (address.loaded_from) program_.index_arrays.insert(*address.loaded_from);
    if (access.opcode == "ld" && access.operands[0].kind == Operand::Kind::reg)
      origins_[access.operands[0].value].loaded_from = address.array;
  }

  void note_sum(const Instruction& atomic) {
    if (const std::optional<std::size_t> array = of(atomic.operands[1]).array) {
      program_.summed_into.insert(program_.parameters[*array].name);
    } else {
      note_sums_in_source(*program_.syntax, atomic.line, program_.summed_into);
    }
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
    result.array = a.array ? a.array : b.array;
    if (instruction.opcode != "setp") result.loaded_from = a.loaded_from ? a.loaded_from : b.loaded_from;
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
  std::vector<const Instruction*> instructions_;
  IndexParts followed_ = parts_along(0);
};

}  // namespace

void find_roles(Program& program) { DataFlow(program).run(); }

}  // namespace gridscope
