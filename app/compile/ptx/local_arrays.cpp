#include "app/compile/ptx/local_arrays.hpp"

#include <fmt/format.h>

namespace gridscope {
namespace {

bool is_frame_pointer(const ptx::Operand& operand) { return operand.name == "%SP" || operand.name == "%SPL"; }

bool has_users_lines(const ptx::Function& function) {
  return std::ranges::any_of(function.body, [](const ptx::Statement& statement) {
    const auto* instruction = std::get_if<ptx::Instruction>(&statement);
    return instruction != nullptr && instruction->line != 0;
  });
}

void separate(const LocalVariable& array, ptx::Function& function) {
  // The last part of the name is the one that users see.
  const std::string symbol = fmt::format("{}::{}", array.bytes.begin, array.name);
  const auto is_inside = [&](std::uint64_t offset) {
    return std::cmp_greater_equal(offset, array.bytes.begin) && std::cmp_less(offset, array.bytes.end);
  };
  for (ptx::Statement& statement : function.body) {
    auto* instruction = std::get_if<ptx::Instruction>(&statement);
    if (instruction == nullptr) continue;
    std::vector<ptx::Operand>& operands = instruction->operands;
    if (instruction->opcode() == "add" && operands.size() == 3 && is_frame_pointer(operands[1]) &&
        is_inside(operands[2].value)) {
      instruction->mnemonic = "mov.u64";
      operands = {operands[0], {.name = symbol, .value = operands[2].value - array.bytes.begin}};
    }
    for (ptx::Operand& operand : operands) {
      if (operand.kind == ptx::Operand::Kind::address && is_frame_pointer(operand) && is_inside(operand.value))
        operand = {operand.kind, symbol, operand.value - array.bytes.begin};
    }
  }
  function.body.emplace(function.body.begin(), ptx::Declaration{.space = "array",
                                                                .type = {NumberType::Kind::untyped, 8},
                                                                .name = symbol,
                                                                .alignment = 16,
                                                                .is_array = true,
                                                                .length = array.bytes.end - array.bytes.begin});
}

}  // namespace

void separate_local_arrays(ptx::Module& module, const DebugInfo& debug) {
  for (ptx::Function& function : module.functions) {
    const auto described = debug.functions.find(function.name);
    if (described == debug.functions.end() || !has_users_lines(function)) continue;
    for (const LocalVariable& variable : described->second.in_local_memory) {
      function.has_local_variables = true;
      if (variable.is_array && variable.bytes.end > variable.bytes.begin) separate(variable, function);
    }
  }
}

}  // namespace gridscope
