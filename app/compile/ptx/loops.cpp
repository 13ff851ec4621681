#include "app/compile/ptx/loops.hpp"

#include <set>

#include "app/base/words.hpp"
#include "app/compile/ptx/data_flow.hpp"

namespace gridscope {
namespace {

/// A value is followed back through at most this many instructions.
constexpr int longest_chain = 512;

bool is_copy(const Instruction& instruction) {
  const bool widens = instruction.opcode == "cvt" && instruction.type.is_integer() &&
                      instruction.source_type.is_integer() && instruction.type.bits >= instruction.source_type.bits;
  return instruction.opcode == "mov" || widens;
}

bool sees_other_threads(const Instruction& instruction) {
  return instruction.role == Role::access && instruction.opcode != "st" &&
         (instruction.is_atomic() || instruction.has("volatile"));
}

bool changes_only_registers(const Instruction& instruction) {
  return instruction.role == Role::compute || instruction.role == Role::branch || instruction.is_probe() ||
         instruction.role == Role::argument || instruction.opcode == "ld";
}

/// Reads one loop, which has the instructions from its first to the last branch back to that.
class LoopReader {
 public:
  LoopReader(Code& code, const Writers& writers, std::size_t first, std::size_t last)
      : all_(code.instructions), writers_(writers), first_(first), last_(last) {}

  bool is_bounded() {
    const auto body = std::span(all_).subspan(first_, last_ - first_ + 1);
    const auto test = is_decision(all_[last_]) ? body.end() - 1 : std::ranges::find_if(body, is_decision);
    if (test == body.end() || (test->target > first_ && test->target <= last_)) return false;
    bool goes_on_if = (test->target == first_) != test->guard.negated;
    const Instruction* comparison = sole_writer(test->guard);
    for (int i = 0; comparison != nullptr && is_any_of(comparison->opcode, {"mov", "not"}) && i < longest_chain; ++i) {
      goes_on_if = goes_on_if != (comparison->opcode == "not");
      comparison = sole_writer(comparison->operands[1]);
    }
    if (comparison == nullptr || comparison->opcode != "setp" || !comparison->type.is_integer()) return false;
    const std::string& relation = comparison->modifiers.front();
    if (relation == "eq" || relation == "ne") return false;
    const bool first_is_lower = relation.starts_with('l') == goes_on_if;
    const Operand& lower = comparison->operands[first_is_lower ? 1 : 2];
    const Operand& upper = comparison->operands[first_is_lower ? 2 : 1];
    // An unsigned counter may wrap around on its way down.
    return (direction_of(lower) > 0 && !varies(upper)) ||
           (direction_of(upper) < 0 && !varies(lower) && comparison->type.is_signed());
  }

  /// Also marks the volatile loads that the loop's own decisions poll.
  bool spins(const std::map<std::size_t, std::size_t>& loops) {
    bool any_varies = false;
    marks_polls_ = true;
    varying_.clear();
    for (std::size_t i = first_; i <= last_; ++i) {
      if (const auto inner = loops.find(i); i > first_ && inner != loops.end()) {
        i = inner->second;
      } else if (is_decision(all_[i])) {
        any_varies = varies(all_[i].guard) || any_varies;
      }
    }
    return !any_varies;
  }

 private:
  static bool is_decision(const Instruction& each) {
    return each.role == Role::branch && each.guard.kind != Operand::Kind::none;
  }

  std::span<const std::size_t> writers_in_loop(const Operand& operand) const {
    if (operand.kind != Operand::Kind::reg) return {};
    const std::vector<std::size_t>& writers = writers_[operand.value];
    return {std::ranges::lower_bound(writers, first_), std::ranges::upper_bound(writers, last_)};
  }

  const Instruction* sole_writer(const Operand& operand) const {
    const std::span<const std::size_t> writers = writers_in_loop(operand);
    return writers.size() == 1 && all_[writers[0]].guard.kind == Operand::Kind::none ? &all_[writers[0]] : nullptr;
  }

  /// Returns 1 or -1 for a number that is certain to have that sign, and otherwise 0.
  int sign_of(const Operand& operand, int bits, int depth = 0) const {
    if (operand.kind == Operand::Kind::constant)
      return operand.value == 0 ? 0 : (operand.value >> (bits - 1) & 1) != 0 ? -1 : 1;
    if (operand.kind == Operand::Kind::special)
      return operand.value >= block_dim_register && operand.value < lane_register ? 1 : 0;
    if (operand.kind != Operand::Kind::reg || writers_[operand.value].size() != 1 || depth > 16) return 0;
    const Instruction& writer = all_[writers_[operand.value][0]];
    const auto of = [&](std::size_t source) { return sign_of(writer.operands[source], writer.type.bits, depth + 1); };
    return is_copy(writer) ? of(1) : writer.opcode == "mul" && !writer.has("hi") ? of(1) * of(2) : 0;
  }

  /// Returns 1 if each turn raises the value, -1 if each lowers it, and otherwise 0.
  int direction_of(const Operand& counter) const {
    std::vector<const Instruction*> chain;
    for (const Instruction* next = sole_writer(counter); std::ranges::count(chain, next) == 0;
         next = sole_writer(next->operands[1])) {
      if (next == nullptr || chain.size() > longest_chain ||
          !(is_copy(*next) || (is_any_of(next->opcode, {"add", "sub"}) && next->type.is_integer())))
        return 0;
      chain.push_back(next);
    }
    std::set<int> signs;
    for (auto each = std::ranges::find(chain, sole_writer(chain.back()->operands[1])); each != chain.end(); ++each) {
      const Instruction& step = **each;
      if (!is_copy(step)) signs.insert(sign_of(step.operands[2], step.type.bits) * (step.opcode == "sub" ? -1 : 1));
    }
    return signs.size() == 1 ? *signs.begin() : 0;
  }

  /// Returns whether the loop's own arithmetic changes the value from turn to turn. `changes` counts the instructions
  /// on the way here that are no copies.
  bool varies(const Operand& operand, int changes = 0) {
    if (operand.kind != Operand::Kind::reg) return operand.is_clock();
    if (const auto known = varying_.find(operand.value); known != varying_.end()) return known->second;
    if (const auto met = path_.find(operand.value); met != path_.end()) return changes > met->second;
    if (path_.size() > longest_chain) return true;
    path_[operand.value] = changes;
    bool found = false;
    for (const std::size_t position : writers_in_loop(operand)) found = varies(all_[position], changes) || found;
    path_.erase(operand.value);
    return varying_[operand.value] = found;
  }

  bool varies(Instruction& writer, int changes) {
    const bool is_access = writer.role == Role::access;
    // Of an atomic's operands, only the address and the guess of a compare-and-swap decide what it gives.
    const std::size_t end = !is_access ? writer.operands.size() : writer.has("cas") ? 3 : 2;
    bool found = writer.opcode == "atom" && !writer.has("cas") && !writer.has("exch") &&
                 sign_of(writer.operands[2], writer.type.bits) != 0;
    for (std::size_t i = writer.results(); i < end; ++i)
      found = varies(writer.operands[i], changes + (is_copy(writer) ? 0 : 1)) || found;
    if (marks_polls_ && !found && writer.has("volatile")) writer.acts_as_atomic = true;
    return found;
  }

  std::vector<Instruction>& all_;
  const Writers& writers_;
  std::size_t first_;
  std::size_t last_;
  bool marks_polls_ = false;
  std::map<std::uint64_t, bool> varying_;
  std::map<std::uint64_t, int> path_;
};

/// If a load's value is out of date, the compare-and-swap that it is a guess for fails and brings the present one.
void mark_first_guesses(Code& code, const Writers& writers) {
  std::vector<std::uint64_t> pending;
  const auto follow = [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::reg) pending.push_back(operand.value);
  };
  for (const Instruction& each : code.instructions) {
    if (each.has("cas")) follow(each.operands[2]);
  }
  for (std::set<std::uint64_t> seen; !pending.empty();) {
    const std::uint64_t reg = pending.back();
    pending.pop_back();
    if (!seen.insert(reg).second) continue;
    for (const std::size_t position : writers[reg]) {
      Instruction& writer = code.instructions[position];
      if (writer.opcode == "ld") writer.acts_as_atomic = true;
      if (writer.role == Role::compute) for_each_source(writer, follow);
    }
  }
}

}  // namespace

void classify_loops(Code& code) {
  const Writers writers = writers_of(code);
  std::vector<Instruction>& all = code.instructions;
  const auto closes_loop = [&](std::size_t i) { return all[i].role == Role::branch && all[i].target <= i; };
  std::map<std::size_t, std::size_t> loops;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (closes_loop(i)) loops[all[i].target] = i;
  }
  std::size_t open_until = 0;
  for (const auto [first, last] : loops) {
    LoopReader reader(code, writers, first, last);
    const auto body = std::span(all).subspan(first, last - first + 1);
    const bool has_inner_loop = loops.upper_bound(first) != loops.upper_bound(last);
    const bool only_looks = !has_inner_loop && std::ranges::count(body, Role::access, &Instruction::role) > 0 &&
                            std::ranges::all_of(body, changes_only_registers);
    const bool sees_others = only_looks || std::ranges::any_of(body, sees_other_threads);
    const Loop loop = first >= open_until && reader.is_bounded() ? Loop::bounded
                      : sees_others && reader.spins(loops)       ? Loop::spin
                                                                 : Loop::open;
    if (loop != Loop::bounded) open_until = std::max(open_until, last);
    const bool polls =
        loop == Loop::spin || std::ranges::any_of(body, [](const Instruction& each) {
          return each.has("cas") || each.has("exch") || (each.opcode == "ld" && sees_other_threads(each));
        });
    for (std::size_t i = first; i <= last; ++i) {
      if (!closes_loop(i) || all[i].target != first) continue;
      all[i].loop = loop;
      all[i].polls = polls;
    }
  }
  mark_first_guesses(code, writers);
}

}  // namespace gridscope
