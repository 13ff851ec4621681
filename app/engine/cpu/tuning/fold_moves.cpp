#include <utility>

#include "app/engine/cpu/tuning/passes.hpp"

namespace gridscope::cpu {
namespace {

using Kind = Operand::Kind;

bool is_plain_move(const Instruction& instruction) {
  return instruction.opcode == "mov" && only_computes(instruction) && instruction.flops == 0 &&
         !instruction.operands[1].negated;
}

void replace(Operand& operand, const Operand& original) { operand = {original.kind, original.value, operand.negated}; }

/// Makes the readers of each copy read the original, and drops the move. The copy must have no other writer.
void fold_copies_if(std::vector<Instruction>& instructions, const RegisterUses& uses, std::size_t registers,
                    const auto& may_fold) {
  std::vector<Operand> originals(registers);
  std::vector<Position> moves;
  for (Position i = 0; i < instructions.size(); ++i) {
    const Instruction& move = instructions[i];
    if (!is_plain_move(move) || !uses.sole_writer(move.operands[0]) || !may_fold(move, i)) continue;
    Operand original = move.operands[1];
    while (original.kind == Kind::reg && originals[original.value].kind != Kind::none)
      original = originals[original.value];
    if (original.kind == Kind::reg && original.value == move.operands[0].value) continue;
    originals[move.operands[0].value] = original;
    moves.push_back(i);
  }
  for (const Position move : moves) instructions[move] = {.role = Role::hint};
  for (Instruction& instruction : instructions) {
    for_each_source(instruction, [&](Operand& source) {
      while (source.kind == Kind::reg && originals[source.value].kind != Kind::none)
        replace(source, originals[source.value]);
    });
  }
}

/// Follows the code back from the readers of a copy, to see whether the original can change on the way to them.
class CopyFollower {
 public:
  CopyFollower(const std::vector<Instruction>& instructions, const RegisterUses& uses)
      : instructions_(instructions), uses_(uses), followed_for_(instructions.size(), ~Position{0}) {}

  bool stays_equal(const Instruction& move, Position position) {
    constexpr int most_followed = 1024;
    int followed = 0;
    pending_.clear();
    for (const Position reader : uses_.readers(move.operands[0].value)) add_earlier(reader);
    while (!pending_.empty()) {
      const Position next = pending_.back();
      pending_.pop_back();
      if (next == position || std::exchange(followed_for_[next], position) == position) continue;
      if (++followed > most_followed || uses_.is_written_in(move.operands[1], next, next + 1)) return false;
      add_earlier(next);
    }
    return true;
  }

 private:
  void add_earlier(Position position) {
    std::ranges::copy(uses_.branches_to(position), std::back_inserter(pending_));
    if (position == 0) return;
    const Instruction& before = instructions_[position - 1];
    const bool leaves = before.role == Role::branch || before.role == Role::trap || before.role == Role::exit;
    if (!leaves || before.guard.kind != Kind::none) pending_.push_back(position - 1);
  }

  const std::vector<Instruction>& instructions_;
  const RegisterUses& uses_;
  /// Each instruction was last followed for the move at this position.
  std::vector<Position> followed_for_;
  std::vector<Position> pending_;
};

/// A guard and a condition's probe can negate a predicate themselves.
void fold_negation(std::vector<Instruction>& instructions, const RegisterUses& uses, Position position) {
  const Instruction& negation = instructions[position];
  if (negation.opcode != "not" || negation.type.bits != 1 || negation.flops > 0 || !only_computes(negation)) return;
  const std::uint64_t result = negation.operands[0].value;
  const Operand original = negation.operands[1];
  const auto can_negate = [&](Position reader) {
    return instructions[reader].role == Role::branch || instructions[reader].role == Role::probe_condition;
  };
  const auto sees_the_same = [&](Position reader) {
    return position < reader && uses.run_together(position, reader) && !uses.is_written_in(original, position, reader);
  };
  if (!uses.sole_writer(negation.operands[0]) || original.kind != Kind::reg || original.negated ||
      (!uses.sole_writer(original) && !std::ranges::all_of(uses.readers(result), sees_the_same)) ||
      !std::ranges::all_of(uses.readers(result), can_negate))
    return;
  for (const Position reader : uses.readers(result)) {
    for_each_source(instructions[reader], [&](Operand& source) {
      if (source.value == result) source = {Kind::reg, original.value, !source.negated};
    });
  }
  instructions[position] = {.role = Role::hint};
}

/// A variable's new value is computed in a register of its own, and then moved. The variable can take it at once if
/// nothing uses the variable in between.
void fold_destination(std::vector<Instruction>& instructions, const RegisterUses& uses, Position position) {
  const Instruction& move = instructions[position];
  const Operand variable = move.operands[0];
  const Operand value = move.operands[1];
  const std::optional<Position> writer = uses.sole_writer(value);
  if (!writer || *writer >= position || !uses.run_together(*writer, position) || !only_computes(instructions[*writer]))
    return;
  const std::span<const Position> readers = uses.readers(value.value);
  if (readers.front() <= *writer || readers.back() > position || uses.is_read_in(variable, *writer + 1, position) ||
      uses.is_written_in(variable, *writer, position))
    return;
  instructions[*writer].operands[0] = variable;
  for (const Position reader : readers) {
    for_each_source(instructions[reader], [&](Operand& source) {
      if (source.value == value.value) replace(source, variable);
    });
  }
  instructions[position] = {.role = Role::hint};
}

bool is_droppable(const Instruction& instruction) {
  return is_plain_move(instruction) || (instruction.opcode == "mul" && instruction.operands[0].kind == Kind::reg);
}

}  // namespace

void fold_moves(std::vector<Instruction>& instructions, std::size_t registers) {
  RegisterUses uses(instructions, registers);
  fold_copies_if(instructions, uses, registers, [&](const Instruction& move, Position /*position*/) {
    return move.operands[1].kind != Kind::reg || uses.sole_writer(move.operands[1]);
  });
  uses = RegisterUses(instructions, registers);
  CopyFollower follower(instructions, uses);
  fold_copies_if(instructions, uses, registers,
                 [&](const Instruction& move, Position position) { return follower.stays_equal(move, position); });
  uses = RegisterUses(instructions, registers);
  for (Position i = 0; i < instructions.size(); ++i) fold_negation(instructions, uses, i);
  uses = RegisterUses(instructions, registers);
  for (Position i = 0; i < instructions.size(); ++i) {
    if (is_plain_move(instructions[i]) && uses.writers(instructions[i].operands[0].value).size() > 1)
      fold_destination(instructions, uses, i);
  }
}

// Fusing floating-point numbers leaves products behind that nothing reads.
void drop_unread_results(std::vector<Instruction>& instructions, std::size_t registers) {
  const RegisterUses uses(instructions, registers);
  // The heir is the next instruction that always runs with this one, and so can take over its count of flops.
  std::optional<Position> heir;
  for (auto i = static_cast<Position>(instructions.size()); i-- > 0;) {
    Instruction& instruction = instructions[i];
    const bool is_plain = instruction.role == Role::compute && instruction.guard.kind == Kind::none;
    if (heir && !uses.run_together(i, *heir)) heir.reset();
    const bool can_go = instruction.flops == 0 || (is_plain && heir);
    if (is_droppable(instruction) && uses.readers(instruction.operands[0].value).empty() && can_go) {
      if (heir) instructions[*heir].flops += instruction.flops;
      instruction = {.role = Role::hint};
    } else if (is_plain) {
      heir = i;
    }
  }
}

}  // namespace gridscope::cpu
