#include "app/compile/program.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/compile/compile_source.hpp"
#include "app/compile/lower.hpp"
#include "app/compile/probes.hpp"
#include "app/compile/source_text.hpp"

namespace gridscope {
namespace {

using DebugInfo = std::map<std::string, DebugFunction>;

std::string source_name(const ptx::Function& function, const DebugInfo& debug) {
  const auto found = debug.find(function.name);
  return found == debug.end() ? function.name : found->second.name;
}

ptx::Function& choose_kernel(ptx::Module& module, const DebugInfo& debug, std::string_view wanted) {
  std::vector<std::string> names;
  std::vector<ptx::Function*> matches;
  for (ptx::Function& function : module.functions) {
    if (!function.is_kernel) continue;
    names.push_back(source_name(function, debug));
    if (wanted.empty() || names.back() == wanted) matches.push_back(&function);
  }
  if (matches.size() == 1) return *matches.front();
  if (names.empty()) throw Error("The source has no __global__ function.");
  if (matches.empty()) throw Error("There is no kernel called '{}'. The source has {}.", wanted, listed(names));
  throw Error("The source has several kernels. Choose {} with --kernel.", listed(names, "or"));
}

/// Follows threadIdx and blockIdx through arithmetic, but not through memory: `j = index[i]` is no thread's place.
void trace_index_parts(Program& program) {
  std::vector<IndexParts> parts(program.code.register_bits.size());
  const auto parts_of = [&](const Operand& operand) -> IndexParts {
    if (operand.kind == Operand::Kind::reg) return parts[operand.value];
    return operand.kind == Operand::Kind::special && operand.value < block_dim_register ? 1 << operand.value : 0;
  };
  // One pass in program order is enough, as only first values matter.
  std::vector<bool> seen(program.variables.size());
  for (const Instruction& instruction : program.code.instructions) {
    if (instruction.role == Role::probe_variable && !seen[instruction.target]) {
      seen[instruction.target] = true;
      program.variables[instruction.target].computed_from = parts_of(instruction.operands[0]);
    }
    if (instruction.role != Role::compute || instruction.operands[0].kind != Operand::Kind::reg) continue;
    for (const Operand& operand : instruction.operands) parts[instruction.operands[0].value] |= parts_of(operand);
  }
}

}  // namespace

Program compile_program(std::string_view source, std::string_view kernel) {
  return program_from_ptx(compile_source(source, kernel).ptx, source, kernel);
}

Program program_from_ptx(std::string_view ptx, std::string_view source, std::string_view kernel) {
  ptx::Module module = ptx::read_module(ptx);
  DebugInfo debug = read_debug_info(module);
  ptx::Function& entry = choose_kernel(module, debug, kernel);
  Program program{.name = source_name(entry, debug), .source = std::string(source)};
  const DebugFunction& names = debug[entry.name];

  probe_conditions(module, entry, program);
  probe_variables(entry, names.variables, program);
  program.code = lower(module, entry);

  for (std::size_t i = 0; i < std::min(names.parameters.size(), entry.parameters.size()); ++i) {
    for (Parameter member : names.parameters[i]) {
      if (member.offset + member.type.bytes() > entry.parameters[i].bytes()) continue;
      member.offset += program.code.argument_offsets[i];
      program.parameters.push_back(std::move(member));
    }
  }
  trace_index_parts(program);
  quote_source(program);
  return program;
}

std::string condition_name(const Condition& condition) {
  return condition.text.empty() ? fmt::format("the condition on line {}", condition.line) : condition.text;
}

}  // namespace gridscope
