#include "app/compile/ptx/probes.hpp"

#include <fmt/format.h>

#include <set>

#include "app/compile/ptx/calls.hpp"
#include "app/program/opcodes.hpp"

namespace gridscope {
namespace {

using Body = std::vector<ptx::Statement>;

ptx::Instruction probe(std::string mnemonic, std::size_t site, std::vector<ptx::Operand> operands, int line) {
  operands.insert(operands.begin(), {.kind = ptx::Operand::Kind::number, .value = site});
  return {.mnemonic = std::move(mnemonic), .operands = std::move(operands), .line = line};
}

bool writes(const ptx::Instruction& instruction, const std::string& reg) {
  if (instruction.operands.empty()) return false;
  const ptx::Operand& result = instruction.operands[0];
  return (result.kind == ptx::Operand::Kind::name && result.name == reg) ||
         std::ranges::count(result.items, reg, &ptx::Operand::name) > 0;
}

using LabelPositions = std::map<std::string_view, std::size_t>;

LabelPositions label_positions_in(const Body& body) {
  LabelPositions positions;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (const auto* label = std::get_if<ptx::Label>(&body[i])) positions.emplace(label->name, i);
  }
  return positions;
}

/// Returns the last instruction ahead of `position` that writes `reg`, looking back no further than the previous
/// branch.
const ptx::Instruction* recent_write(const Body& body, std::size_t position, const std::string& reg) {
  while (position-- > 0) {
    const auto* instruction = std::get_if<ptx::Instruction>(&body[position]);
    if (instruction == nullptr) continue;
    if (instruction->opcode() == "bra") break;
    if (writes(*instruction, reg)) return instruction;
  }
  return nullptr;
}

/// The branch inside `a && b` leaves the answer so far in a predicate, which its target picks up at once.
bool short_circuits(const Body& body, std::size_t branch, std::size_t target) {
  for (; target < body.size(); ++target) {
    if (const auto* first = std::get_if<ptx::Instruction>(&body[target])) {
      return first->mnemonic == "mov.pred" && first->operands.size() == 2 &&
             recent_write(body, branch, first->operands[1].name) != nullptr;
    }
  }
  return false;
}

/// Says whether the loop of a `memcpy`, a `memset` or `= {0}` starts here. Such a loop is one basic block, while the
/// condition of a loop in the source has a block of its own.
bool starts_compilers_loop(const Body& body, std::size_t position) {
  const auto* start = position < body.size() ? std::get_if<ptx::Label>(&body[position]) : nullptr;
  bool stores = false;
  while (start != nullptr && ++position < body.size()) {
    const auto* instruction = std::get_if<ptx::Instruction>(&body[position]);
    if (instruction == nullptr) continue;
    stores = stores || instruction->opcode() == "st";
    if (instruction->opcode() != "bra" || instruction->operands.empty()) continue;
    return stores && !instruction->guard.name.empty() && instruction->operands[0].name == start->name;
  }
  return false;
}

/// Says whether this branch closes such a loop or skips it. A jump into the loop follows the branch that skips it.
bool serves_compilers_loop(const Body& body, std::size_t branch, std::size_t target) {
  return starts_compilers_loop(body, target < branch ? target : branch + 2);
}

/// Returns a predicate that is true when the source's condition is, if this branch decides a whole one.
std::optional<ptx::Operand> truth_of(const Body& body, const LabelPositions& labels, std::size_t position) {
  const auto& branch = std::get<ptx::Instruction>(body[position]);
  if (branch.opcode() != "bra" || branch.guard.name.empty() || branch.operands.empty()) return std::nullopt;
  const auto label = labels.find(branch.operands[0].name);
  const std::size_t target = label == labels.end() ? body.size() : label->second;
  if (short_circuits(body, position, target) || serves_compilers_loop(body, position, target)) return std::nullopt;
  // `if`, `while` and `for` negate their condition and jump past the body. `do` and `case` jump when theirs holds.
  const ptx::Instruction* origin = recent_write(body, position, branch.guard.name);
  ptx::Operand truth = branch.guard;
  if (target > position && origin != nullptr && origin->mnemonic == "not.pred") truth.negated = !truth.negated;
  return truth;
}

std::optional<Comparison> comparison_of(const ptx::Instruction& syntax) {
  if (syntax.opcode() != "setp" || syntax.operands.size() != 3 || !syntax.operands[0].items.empty())
    return std::nullopt;
  const Instruction setp = instruction_named(syntax.mnemonic, syntax.operands.size(), syntax.line);
  const std::map<std::string, std::string> relations = {{"eq", "=="}, {"ne", "!="}, {"lt", "<"}, {"le", "<="},
                                                        {"gt", ">"},  {"ge", ">="}, {"lo", "<"}, {"ls", "<="},
                                                        {"hi", ">"},  {"hs", ">="}};
  const auto found = setp.modifiers.empty() ? relations.end() : relations.find(setp.modifiers[0].substr(0, 2));
  return found == relations.end() ? std::nullopt : std::optional(Comparison{syntax.line, found->second, setp.type});
}

void probe_function(ptx::Function& function, Program& program) {
  const LabelPositions labels = label_positions_in(function.body);
  Body probed;
  for (std::size_t i = 0; i < function.body.size(); ++i) {
    const auto* instruction = std::get_if<ptx::Instruction>(&function.body[i]);
    const int line = instruction == nullptr ? 0 : instruction->line;
    if (const std::optional<ptx::Operand> truth = line != 0 ? truth_of(function.body, labels, i) : std::nullopt) {
      probed.emplace_back(probe(std::string(condition_probe), program.conditions.size(), {*truth}, line));
      program.conditions.push_back({line});
    }
    probed.push_back(function.body[i]);
    if (const std::optional<Comparison> comparison = line != 0 ? comparison_of(*instruction) : std::nullopt) {
      probed.emplace_back(probe(fmt::format("{}.{}", comparison_probe, name_of(comparison->type)),
                                program.comparisons.size(), instruction->operands, line));
      program.comparisons.push_back(*comparison);
    }
  }
  function.body = std::move(probed);
}

}  // namespace

void probe_conditions(ptx::Module& module, ptx::Function& kernel, Program& program) {
  const std::set<const ptx::Function*> reached = ptx::callees_of(module, kernel);
  for (ptx::Function& function : module.functions) {
    if (&function == &kernel || reached.contains(&function)) probe_function(function, program);
  }
}

void probe_variables(ptx::Function& kernel, const std::vector<DebugVariable>& variables, Program& program) {
  std::vector<std::size_t> places;
  for (const DebugVariable& variable : variables) {
    std::vector<Variable>& list = variable.type.is_floating() ? program.reals : program.variables;
    places.push_back(list.size());
    list.push_back({variable.name, variable.type, variable.line, variable.line});
  }
  Body probed;
  for (const ptx::Statement& statement : kernel.body) {
    probed.push_back(statement);
    const auto* instruction = std::get_if<ptx::Instruction>(&statement);
    const auto* label = std::get_if<ptx::Label>(&statement);
    for (std::size_t i = 0; i < variables.size(); ++i) {
      for (const DebugVariable::Home& home : variables[i].homes) {
        const bool arrives = home.label.empty() ? instruction != nullptr && writes(*instruction, home.reg)
                                                : label != nullptr && label->name == home.label;
        if (!arrives) continue;
        const NumberType type = variables[i].type;
        probed.emplace_back(probe(fmt::format("{}.{}", type.is_floating() ? real_probe : variable_probe, name_of(type)),
                                  places[i], {{.name = home.reg}}, variables[i].line));
      }
    }
  }
  kernel.body = std::move(probed);
}

}  // namespace gridscope
