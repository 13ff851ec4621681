#include "app/compile/ptx/fusing.hpp"

#include "app/compile/ptx/data_flow.hpp"
#include "app/compile/ptx/editor.hpp"

namespace gridscope {
namespace {

bool may_fuse(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return instruction.type.is_floating() && instruction.modifiers.empty() &&
         (opcode == "add" || opcode == "sub" || opcode == "mul");
}

class Fusing : CodeEditor {
 public:
  explicit Fusing(Code& code) : CodeEditor(code), writers_(writers_of(code)), starts_loop_(code.instructions.size()) {
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
      const Instruction& each = code.instructions[i];
      if (each.role == Role::branch && each.target <= i) starts_loop_[each.target] = true;
    }
  }

  void run() && {
    edit([&](Instruction instruction, std::size_t position) {
      if (starts_loop_[position]) products_.clear();
      note_product(instruction);
      if (!may_fuse(instruction)) return add(std::move(instruction));
      if (instruction.opcode != "mul" && (fuse(instruction, 1) || fuse(instruction, 2))) return;
      instruction.modifiers = {"rn"};
      add(std::move(instruction));
    });
  }

 private:
  struct Product {
    Operand a;
    Operand b;
    NumberType type;
    bool negated = false;
  };

  bool is_settled(const Operand& operand) const {
    return operand.kind != Operand::Kind::reg || writers_[operand.value].size() == 1;
  }

  const Product* product_in(const Operand& operand) const {
    const auto found = operand.kind == Operand::Kind::reg ? products_.find(operand.value) : products_.end();
    return found == products_.end() ? nullptr : &found->second;
  }

  void note_product(const Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    if (instruction.role != Role::compute || instruction.guard.kind != Operand::Kind::none ||
        operands[0].kind != Operand::Kind::reg ||
        !std::ranges::all_of(operands, [&](const Operand& each) { return is_settled(each); }))
      return;
    if (instruction.opcode == "mul" && may_fuse(instruction))
      products_[operands[0].value] = {operands[1], operands[2], instruction.type};
    const bool negates = instruction.opcode == "neg" && instruction.type.is_floating();
    if (const Product* product = instruction.opcode == "mov" || negates ? product_in(operands[1]) : nullptr)
      products_[operands[0].value] = {product->a, product->b, product->type, product->negated != negates};
  }

  bool fuse(const Instruction& sum, std::size_t side) {
    const Product* product = product_in(sum.operands[side]);
    if (product == nullptr || product->type != sum.type) return false;
    const std::string type = name_of(sum.type);
    const auto negated_if = [&](bool negates, const Operand& operand) {
      return negates ? value(sum.type.bits, "neg." + type, {operand}) : operand;
    };
    const bool subtracts = sum.opcode == "sub";
    assign(sum.operands[0], "fma.rn." + type,
           {negated_if(product->negated != (subtracts && side == 2), product->a), product->b,
            negated_if(subtracts && side == 1, sum.operands[3 - side])});
    return true;
  }

  Writers writers_;
  std::vector<bool> starts_loop_;
  /// The key is a register that holds the product.
  std::map<std::uint64_t, Product> products_;
};

}  // namespace

void fuse_multiply_adds(Code& code) { Fusing(code).run(); }

}  // namespace gridscope
