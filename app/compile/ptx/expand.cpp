#include "app/compile/ptx/expand.hpp"

#include <fmt/format.h>

#include <bit>
#include <span>
#include <utility>

#include "app/compile/ptx/editor.hpp"
#include "app/program/opcodes.hpp"

namespace gridscope {
namespace {

using Operands = std::vector<Operand>;

/// Returns the `and` of `setp.lt.and`, or an empty text if there is none.
std::string_view joining_operation(const Instruction& instruction) {
  return instruction.has("and") ? "and" : instruction.has("or") ? "or" : instruction.has("xor") ? "xor" : "";
}

class Expansion : CodeEditor {
 public:
  using CodeEditor::CodeEditor;

  void run() && {
    edit([&](Instruction instruction, std::size_t) { replace(std::move(instruction)); });
  }

 private:
  void replace(Instruction instruction) {
    const std::string& opcode = instruction.opcode;
    for (Operand& operand : instruction.operands) {
      if (instruction.role == Role::probe_condition || !std::exchange(operand.negated, false)) continue;
      operand = value(1, "not.pred", {operand});
    }
    if (opcode == "pack") return pack(instruction);
    if (opcode == "unpack") return unpack(instruction);
    if (opcode == "bmsk") return mask_bits(instruction);
    if (opcode == "isspacep") return test_space(instruction);
    if (opcode == "slct") return select_by_sign(instruction);
    if (opcode == "set" || (opcode == "setp" && instruction.operands.size() > 3)) return compare(instruction);
    if (opcode == "addc" || opcode == "subc" || opcode == "madc" || instruction.has("cc")) return carry(instruction);
    if (instruction.role == Role::barrier && instruction.type.bits == 1) return vote_at_barrier(std::move(instruction));
    add(std::move(instruction));
  }

  void pack(const Instruction& move) {
    const auto parts = std::span(move.operands).subspan(1);
    const std::size_t bits = move.type.bits / parts.size();
    Operand whole = constant(0);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Operand part = value(64, fmt::format("cvt.u64.u{}", bits), {parts[i]});
      whole = i == 0 ? part : value(64, "bfi.b64", {part, whole, constant(i * bits), constant(bits)});
    }
    assign(move.operands[0], fmt::format("cvt.u{}.u64", move.type.bits), {whole});
  }

  void unpack(const Instruction& move) {
    const auto parts = std::span(move.operands).first(move.operands.size() - 1);
    const std::size_t bits = move.type.bits / parts.size();
    const Operand whole = value(64, fmt::format("cvt.u64.u{}", move.type.bits), {move.operands.back()});
    for (std::size_t i = 0; i < parts.size(); ++i) {
      assign(parts[i], fmt::format("cvt.u{}.u64", bits),
             {i == 0 ? whole : value(64, "shr.u64", {whole, constant(i * bits)})});
    }
  }

  void mask_bits(const Instruction& mask) {
    if (!mask.has("clamp")) throw_unsupported(mask);
    const Operand ones = value(32, "not.b32", {value(32, "shl.b32", {constant(~0U), mask.operands[2]})});
    assign(mask.operands[0], "shl.b32", {ones, mask.operands[1]});
  }

  void test_space(const Instruction& test) {
    using record::Space;
    const Space space = test.has("global")   ? Space::global
                        : test.has("shared") ? Space::shared
                        : test.has("local")  ? Space::local
                                             : Space::constant;
    const Operand region = value(64, "shr.u64", {test.operands[1], constant(record::region_bits)});
    Operand found = value(1, "setp.lt.u64", {region, constant(space == Space::global ? record::frame_region : 0)});
    for (const Symbol& symbol : code().symbols) {
      if (symbol.space != space) continue;
      found = value(1, "or.pred", {found, value(1, "setp.eq.u64", {region, constant(symbol.region)})});
    }
    assign(test.operands[0], "mov.pred", {found});
  }

  void select_by_sign(const Instruction& select) {
    const Operands& operands = select.operands;
    const std::string test = fmt::format("setp.ge.{}{}", select.has("ftz") ? "ftz." : "", name_of(select.source_type));
    assign(operands[0], "selp." + name_of(select.type),
           {operands[1], operands[2], value(1, test, {operands[3], constant(0)})});
  }

  /// Expands `set`, and a `setp` that has a second result for the opposite or a predicate to join the answer to.
  void compare(const Instruction& compound) {
    const std::string_view joining = joining_operation(compound);
    const Operands& operands = compound.operands;
    const std::size_t results = operands.size() - (joining.empty() ? 2 : 3);
    if (results != 1 && (results != 2 || compound.opcode == "set")) throw_unsupported(compound);
    Instruction plain{.opcode = "setp",
                      .modifiers = compound.modifiers,
                      .type = compound.opcode == "set" ? compound.source_type : compound.type};
    std::erase(plain.modifiers, joining);
    std::array answers = {value(1, plain.mnemonic(), {operands[results], operands[results + 1]}), Operand()};
    answers[1] = value(1, "not.pred", {answers[0]});
    for (Operand& answer : answers) {
      if (!joining.empty()) answer = value(1, fmt::format("{}.pred", joining), {answer, operands.back()});
    }
    if (compound.opcode == "set") {
      const std::uint32_t truth = compound.type.is_floating() ? std::bit_cast<std::uint32_t>(1.0F) : ~0U;
      return assign(operands[0], "selp.b32", {constant(truth), constant(0), answers[0]});
    }
    // One of the results may be the instruction's own guard, which must then change last.
    const std::size_t last = results == 2 && operands[0].value != guard().value ? 1 : 0;
    if (results == 2) assign(operands[1 - last], "mov.pred", {answers[1 - last]});
    assign(operands[last], "mov.pred", {answers[last]});
  }

  void carry(const Instruction& arithmetic) {
    if (carry_.kind == Operand::Kind::none) carry_ = new_register(1);
    const int bits = arithmetic.type.bits;
    const bool subtracts = arithmetic.opcode.starts_with("sub");
    const std::string less = fmt::format("setp.lt.u{}", bits);
    Operand total = arithmetic.operands[1];
    if (arithmetic.opcode.starts_with("mad")) {
      const std::string product =
          fmt::format("mul.{}.{}", arithmetic.has("hi") ? "hi" : "lo", name_of(arithmetic.type));
      total = value(bits, product, {total, arithmetic.operands[2]});
    }
    // Returns whether this term made the total wrap around.
    const auto apply = [&](const Operand& term) {
      const Operand before = total;
      total = value(bits, fmt::format("{}.u{}", subtracts ? "sub" : "add", bits), {before, term});
      return value(1, less, {subtracts ? before : total, term});
    };
    Operand wrapped = apply(arithmetic.operands.back());
    if (arithmetic.opcode.ends_with('c')) {
      const Operand carried = value(bits, fmt::format("selp.u{}", bits), {constant(1), constant(0), carry_});
      wrapped = value(1, "or.pred", {wrapped, apply(carried)});
    }
    if (arithmetic.has("cc")) assign(carry_, "mov.pred", {wrapped});
    assign(arithmetic.operands[0], fmt::format("mov.b{}", bits), {total});
  }

  /// `__syncthreads_and` and `__syncthreads_or` follow from a count.
  void vote_at_barrier(Instruction barrier) {
    const bool all = barrier.has("and");
    const Operand result = std::exchange(barrier.operands[0], new_register(32));
    const Operand count = barrier.operands[0];
    if (all) barrier.operands[1] = value(1, "not.pred", {barrier.operands[1]});
    add(std::move(barrier));
    assign(result, all ? "setp.eq.u32" : "setp.ne.u32", {count, constant(0)});
  }

  Operand carry_;
};

}  // namespace

void expand(Code& code) { Expansion(code).run(); }

}  // namespace gridscope
