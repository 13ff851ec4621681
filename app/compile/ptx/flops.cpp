#include "app/compile/ptx/flops.hpp"

#include <algorithm>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

bool is_on_reals(const ptx::Instruction& instruction) {
  const std::string_view type = std::string_view(instruction.mnemonic).substr(instruction.mnemonic.rfind('.') + 1);
  return is_any_of(type, {"f16", "f16x2", "f32", "f64"}) && !is_any_of(instruction.opcode(), {"mov", "ld", "st"});
}

}  // namespace

int flops_of(const ptx::Instruction& instruction, const ptx::Function& function) {
  const std::string_view opcode = instruction.opcode();
  const bool adds_atomically = is_any_of(opcode, {"atom", "red"}) && instruction.mnemonic.find(".add") != opcode.npos;
  const int each = is_any_of(opcode, {"fma", "mad"})                             ? 2
                   : is_any_of(opcode, {"add", "sub", "mul"}) || adds_atomically ? 1
                                                                                 : 0;
  if (each == 0 || !is_on_reals(instruction)) return 0;
  const auto is_another = [&](const ptx::Statement& statement) {
    const auto* other = std::get_if<ptx::Instruction>(&statement);
    return other != nullptr && other != &instruction && is_on_reals(*other);
  };
  if (instruction.line == 0 && std::ranges::any_of(function.body, is_another)) return 0;
  return instruction.mnemonic.ends_with("x2") ? 2 * each : each;
}

}  // namespace gridscope
