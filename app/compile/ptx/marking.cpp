#include "app/compile/ptx/marking.hpp"

#include <map>
#include <set>

#include <optional>
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

/// A sum is a register plus a number.
struct Sum {
  std::uint64_t base;
  Count offset;
};

bool is_register(const Operand& operand) { return operand.kind == Operand::Kind::reg; }

/// The compiler fills the buffer last of all before the call, and puts it after the function's own variables.
void hide_stores_to(const Sum& buffer, std::span<Instruction> earlier) {
  for (std::size_t i = earlier.size(); i-- > 0;) {
    Instruction& store = earlier[i];
    if (store.role == Role::compute || store.role == Role::probe_variable || store.role == Role::probe_real) continue;
    if (store.opcode != "st" || !is_register(store.operands[1]) || store.operands[1].value != buffer.base) return;
    if (store.offset < buffer.offset) return;
    store.hidden = store.printed = true;
  }
}

/// Siblings move different parts of one value.
bool is_sibling(const Instruction& first, const Instruction& next) {
  return next.role == Role::access && next.opcode == first.opcode && next.line == first.line &&
         next.type.bits == first.type.bits && next.guard.kind == Operand::Kind::none &&
         next.operands[1].kind == first.operands[1].kind && next.operands[1].value == first.operands[1].value;
}

/// Debug PTX copies a `float2` just as it does a struct of two floats, which the hardware moves one by one. So the
/// types in the statement decide. Where Clang does not know them, as in a template, the types of the kernel's arrays
/// do.
bool moves_vector(const Program& program, Lines statement, Count bytes) {
  const Syntax& syntax = *program.syntax;
  const std::vector<const Node*> nodes = syntax.nodes_on(statement);
  // Only these kinds of expression can be in memory.
  const auto is_vector = [&](const Node* node) {
    return node->vector_bytes >= bytes && (node->kind == Node::Kind::name || node->kind == Node::Kind::member ||
                                           node->kind == Node::Kind::subscript || node->kind == Node::Kind::unary);
  };
  if (std::ranges::any_of(nodes, is_vector)) return true;
  const auto is_unknown = [](const Node* node) {
    return node->vector_bytes == Node::unknown_type &&
           (node->kind == Node::Kind::subscript || node->is(Node::Kind::unary, "*"));
  };
  const auto holds_vectors = [&](const ElementType& element) {
    const auto found = syntax.outline.vector_types.find(element.name);
    return found != syntax.outline.vector_types.end() && found->second >= bytes;
  };
  return std::ranges::any_of(nodes, is_unknown) &&
         (std::ranges::any_of(program.parameters,
                              [&](const auto& each) { return each.element && holds_vectors(*each.element); }) ||
          std::ranges::any_of(program.declared, [&](const auto& each) { return holds_vectors(each.second.element); }));
}

}  // namespace

void join_vector_parts(Program& program) {
  Code& code = program.code;
  constexpr Count widest_vector = 16;
  const std::vector<Lines> statements = statements_of(*program.syntax);
  const std::span<const Instruction> all = code.instructions;
  for (std::size_t i = 0, end = 0; i < all.size(); i = end) {
    end = i + 1;
    if (all[i].role != Role::access || all[i].opcode == "atom") continue;
    while (end < all.size() && is_sibling(all[i], all[end])) ++end;
    const std::span<const Instruction> parts = all.subspan(i, end - i);
    const Count bytes = std::ssize(parts) * all[i].type.bytes();
    std::set<Count> offsets;
    for (const Instruction& part : parts) offsets.insert(part.offset);
    AccessSite& first = code.accesses[all[i].target];
    if (parts.size() == 1 || !first.operation || bytes > widest_vector || widest_vector % bytes != 0 ||
        offsets.size() != parts.size() || *offsets.rbegin() + all[i].type.bytes() != *offsets.begin() + bytes ||
        *offsets.begin() % bytes != 0)
      continue;
    if (all[i].line >= std::ssize(statements) || !moves_vector(program, statements[all[i].line], bytes)) continue;
    code.operations[*first.operation].bytes = static_cast<int>(bytes);
    first.to_start = static_cast<int>(*offsets.begin() - all[i].offset);
    for (const Instruction& part : parts.subspan(1)) code.accesses[part.target].operation.reset();
  }
}

void hide_print_arguments(std::span<Instruction> instructions) {
  std::map<std::uint64_t, Sum> sums;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const std::vector<Operand>& operands = instructions[i].operands;
    const std::string& opcode = instructions[i].opcode;
    if (opcode == "add" && is_register(operands[1]) && operands[2].kind == Operand::Kind::constant) {
      sums[operands[0].value] = {operands[1].value, static_cast<Count>(operands[2].value)};
    } else if (opcode == "mov" && is_register(operands[1]) && sums.contains(operands[1].value)) {
      sums[operands[0].value] = sums[operands[1].value];
    } else if (opcode == "vprintf" && sums.contains(operands[2].value)) {
      hide_stores_to(sums[operands[2].value], instructions.first(i));
    }
  }
}

}  // namespace gridscope
