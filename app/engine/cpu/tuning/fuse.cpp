#include "app/engine/cpu/tuning/passes.hpp"

namespace gridscope::cpu {
namespace {

bool is_integer_sum(const Instruction& instruction) {
  return instruction.opcode == "add" && instruction.role == Role::compute && instruction.type.is_integer() &&
         instruction.modifiers.empty();
}

/// Returns the instruction that computes the operand, if the reader at `position` can do that itself in its place.
Instruction* absorbable(std::vector<Instruction>& instructions, const RegisterUses& uses, const Operand& operand,
                        Position position) {
  const std::optional<Position> writer = uses.sole_writer(operand);
  if (!writer || *writer >= position || !uses.run_together(*writer, position) ||
      uses.readers(operand.value).size() != 1)
    return nullptr;
  Instruction& source = instructions[*writer];
  const auto changes = [&](const Operand& each) { return uses.is_written_in(each, *writer, position); };
  const bool fits = only_computes(source) && source.flops == 0 && source.line == instructions[position].line &&
                    std::ranges::none_of(std::span(source.operands).subspan(1), changes);
  return fits ? &source : nullptr;
}

/// Returns the factor of a 64-bit shift or product by a constant that fits in 31 bits.
std::optional<std::uint64_t> small_factor_of(const Instruction& instruction) {
  const bool shifts = instruction.opcode == "shl";
  if ((!shifts && (instruction.opcode != "mul" || !instruction.has("lo"))) || instruction.type.bits != 64 ||
      !only_computes(instruction) || instruction.operands[2].kind != Operand::Kind::constant)
    return std::nullopt;
  constexpr int most_bits = 31;
  const std::uint64_t constant = instruction.operands[2].value;
  if (constant >= (shifts ? most_bits : std::uint64_t{1} << most_bits)) return std::nullopt;
  return shifts ? std::uint64_t{1} << constant : constant;
}

}  // namespace

// A shift keeps track of single unset bits and a product does not. A sum does not either, so the result must go to one.
void fuse_scalings(std::vector<Instruction>& instructions, std::size_t registers) {
  const RegisterUses uses(instructions, registers);
  for (Position i = 0; i < instructions.size(); ++i) {
    Instruction& scaling = instructions[i];
    const std::optional<std::uint64_t> factor = small_factor_of(scaling);
    const auto adds = [&](Position reader) { return is_integer_sum(instructions[reader]); };
    if (!factor || !std::ranges::all_of(uses.readers(scaling.operands[0].value), adds)) continue;
    Instruction* const widening = absorbable(instructions, uses, scaling.operands[1], i);
    if (widening == nullptr || widening->opcode != "cvt" || !widening->modifiers.empty() ||
        !widening->type.is_integer() || widening->type.bits != 64 || !widening->source_type.is_integer() ||
        widening->source_type.bits != 32)
      continue;
    scaling.opcode = "mul";
    scaling.modifiers = {"wide"};
    scaling.type = widening->source_type;
    scaling.operands = {scaling.operands[0], widening->operands[1], {Operand::Kind::constant, *factor}};
    *widening = {.role = Role::hint};
  }
}

void fuse_sums(std::vector<Instruction>& instructions, std::size_t registers) {
  const RegisterUses uses(instructions, registers);
  for (Position i = 0; i < instructions.size(); ++i) {
    Instruction& sum = instructions[i];
    for (std::size_t side = 1; side <= 2 && is_integer_sum(sum); ++side) {
      Instruction* const product = absorbable(instructions, uses, sum.operands[side], i);
      if (product == nullptr || product->opcode != "mul" || !product->type.is_integer()) continue;
      const bool fits = product->has("wide") ? product->type.bits == 32 && sum.type.bits == 64
                                             : product->has("lo") && product->type.bits == sum.type.bits;
      if (!fits) continue;
      sum.opcode = "mad";
      sum.modifiers = product->modifiers;
      sum.type = product->type;
      sum.operands = {sum.operands[0], product->operands[1], product->operands[2], sum.operands[3 - side]};
      *product = {.role = Role::hint};
    }
  }
}

}  // namespace gridscope::cpu
