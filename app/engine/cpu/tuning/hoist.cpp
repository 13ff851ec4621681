#include <map>

#include "app/engine/cpu/tuning/passes.hpp"

namespace gridscope::cpu {
namespace {

/// A loop is the instructions from its first to the last branch back to that.
struct LoopBody {
  Position first;
  Position last;
  /// These instructions are to run ahead of it.
  std::vector<Position> hoisted;
};

/// Returns the loops that can be entered only at their first instruction, by that. They do not overlap in part.
std::map<Position, LoopBody> loops_with_one_entry(Position size, const RegisterUses& uses) {
  std::map<Position, LoopBody> loops;
  for (Position first = 0; first < size; ++first) {
    const std::span<const Position> branches = uses.branches_to(first);
    if (branches.empty() || branches.back() < first) continue;
    const Position last = branches.back();
    const auto is_entry = [&](Position inner) {
      const std::span<const Position> sources = uses.branches_to(inner);
      return !sources.empty() && (sources.front() < first || sources.back() > last);
    };
    Position inner = first + 1;
    while (inner <= last && !is_entry(inner)) ++inner;
    if (inner > last) loops.emplace(first, LoopBody{first, last});
  }
  return loops;
}

/// Gives each instruction that can be hoisted to the outermost loop that it can leave. Returns, for each instruction,
/// the start of the loop that it leaves.
std::vector<std::optional<Position>> choose_hoisted(const std::vector<Instruction>& instructions,
                                                    const RegisterUses& uses, std::map<Position, LoopBody>& loops) {
  std::vector<std::optional<Position>> ahead_of(instructions.size());
  std::vector<LoopBody*> around;
  for (Position i = 0; i < instructions.size(); ++i) {
    while (!around.empty() && around.back()->last < i) around.pop_back();
    if (const auto loop = loops.find(i); loop != loops.end()) around.push_back(&loop->second);
    const Instruction& instruction = instructions[i];
    if (around.empty() || !only_computes(instruction) || instruction.flops > 0 ||
        !uses.sole_writer(instruction.operands[0]))
      continue;
    const auto left = std::ranges::find_if(around, [&](const LoopBody* loop) {
      return std::ranges::all_of(std::span(instruction.operands).subspan(1), [&](const Operand& source) {
        const std::optional<Position> writer = uses.sole_writer(source);
        return !uses.is_written_in(source, loop->first, loop->last + 1) ||
               (writer && ahead_of[*writer].value_or(i + 1) <= loop->first);
      });
    });
    if (left == around.end()) continue;
    (*left)->hoisted.push_back(i);
    ahead_of[i] = (*left)->first;
  }
  return ahead_of;
}

}  // namespace

void hoist_invariants(std::vector<Instruction>& instructions, std::size_t registers) {
  const RegisterUses uses(instructions, registers);
  const auto size = static_cast<Position>(instructions.size());
  std::map<Position, LoopBody> loops = loops_with_one_entry(size, uses);
  if (loops.empty()) return;
  const std::vector<std::optional<Position>> ahead_of = choose_hoisted(instructions, uses, loops);
  // A branch forward now goes to what has been hoisted, and a branch back goes past it.
  std::vector<Position> from_above(size + 1);
  std::vector<Position> from_below(size + 1);
  std::vector<Position> order;
  for (Position i = 0; i <= size; ++i) {
    from_above[i] = static_cast<Position>(order.size());
    if (const auto loop = loops.find(i); loop != loops.end())
      std::ranges::copy(loop->second.hoisted, std::back_inserter(order));
    from_below[i] = static_cast<Position>(order.size());
    if (i < size && !ahead_of[i]) order.push_back(i);
  }
  std::vector<Instruction> moved;
  moved.reserve(size);
  for (const Position old : order) {
    Instruction& each = moved.emplace_back(std::move(instructions[old]));
    if (each.role == Role::branch) each.target = (each.target > old ? from_above : from_below)[each.target];
  }
  instructions = std::move(moved);
}

}  // namespace gridscope::cpu
