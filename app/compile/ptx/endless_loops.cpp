#include "app/compile/ptx/endless_loops.hpp"

#include <set>

#include "app/compile/ptx/data_flow.hpp"
#include "app/compile/ptx/editor.hpp"

namespace gridscope {
namespace {

/// A steering is all in one loop that has a say in whether a thread leaves it.
class Steering {
 public:
  Steering(const Code& code, const Writers& writers, std::size_t first, std::size_t last)
      : all_(code.instructions), writers_(writers), first_(first), last_(last) {}

  /// Returns the registers that steer the loop and are written in it, or nothing if memory, other threads or a clock
  /// have a say too.
  std::optional<std::set<std::uint64_t>> registers() && {
    constexpr std::size_t most_steering = 256;
    for (std::size_t i = first_; i <= last_; ++i) {
      if (leaves(i)) add(i);
    }
    for (std::size_t known = 0; known < steering_.size() && is_closed_;) {
      known = steering_.size();
      for (std::size_t i = first_; i <= last_; ++i) {
        if (spans_steering(i)) add(i);
      }
      is_closed_ = is_closed_ && steering_.size() <= most_steering;
    }
    return is_closed_ ? std::optional(std::move(registers_)) : std::nullopt;
  }

 private:
  bool leaves(std::size_t position) const {
    const Instruction& each = all_[position];
    if (each.role != Role::branch) return each.role == Role::exit || each.role == Role::trap;
    return each.target < first_ || each.target > last_ || (position == last_ && each.guard.kind != Operand::Kind::none);
  }

  /// Returns whether a branch skips or repeats an instruction that steers. One to the start skips the rest of the turn.
  bool spans_steering(std::size_t position) const {
    const Instruction& each = all_[position];
    if (each.role != Role::branch) return false;
    const bool repeats = each.target > first_ && each.target <= position;
    const auto next = steering_.lower_bound(repeats ? each.target : position + 1);
    return next != steering_.end() && *next < (repeats ? position : each.target == first_ ? last_ + 1 : each.target);
  }

  void add(std::size_t position) {
    for (std::vector pending = {position}; !pending.empty() && is_closed_;) {
      const Instruction& each = all_[pending.back()];
      const bool is_new = steering_.insert(pending.back()).second;
      pending.pop_back();
      if (!is_new) continue;
      is_closed_ = each.role == Role::compute ? !each.reads_clock() : each.results() == 0;
      for_each_source(each, [&](const Operand& source) {
        const std::vector<std::size_t>& writers = writers_[source.value];
        const std::span inside(std::ranges::lower_bound(writers, first_), std::ranges::upper_bound(writers, last_));
        if (!inside.empty() && registers_.insert(source.value).second)
          pending.insert(pending.end(), inside.begin(), inside.end());
      });
    }
  }

  const std::vector<Instruction>& all_;
  const Writers& writers_;
  std::size_t first_;
  std::size_t last_;
  std::set<std::size_t> steering_;
  std::set<std::uint64_t> registers_;
  bool is_closed_ = true;
};

/// Returns the last instruction of each loop that is not bounded and has no entry but its first instruction.
std::map<std::size_t, std::size_t> doubtful_loops(const std::vector<Instruction>& all) {
  std::map<std::size_t, std::size_t> loops;
  std::multimap<std::size_t, std::size_t> branches_to;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].role != Role::branch) continue;
    branches_to.emplace(all[i].target, i);
    if (all[i].target <= i && (all[i].loop == Loop::open || all[i].loop == Loop::spin)) loops[all[i].target] = i;
  }
  std::erase_if(loops, [&](const auto& loop) {
    const auto [first, last] = loop;
    return std::any_of(branches_to.upper_bound(first), branches_to.upper_bound(last),
                       [&](const auto& branch) { return branch.second < first || branch.second > last; });
  });
  return loops;
}

class LoopTrapper : CodeEditor {
 public:
  using CodeEditor::CodeEditor;

  void run() {
    const Writers writers = writers_of(code());
    std::map<std::size_t, std::set<std::uint64_t>> steered;
    std::vector<std::size_t> starts;
    for (const auto [first, last] : doubtful_loops(code().instructions)) {
      std::optional<std::set<std::uint64_t>> registers = Steering(code(), writers, first, last).registers();
      if (!registers) continue;
      steered[first] = std::move(*registers);
      starts.push_back(first);
    }
    if (starts.empty()) return;
    std::map<std::size_t, std::vector<Operand>> carried = live_at(code(), starts);
    for (const auto& [first, registers] : steered)
      std::erase_if(carried[first], [&](const Operand& each) { return !registers.contains(each.value); });
    edit([&](Instruction instruction, std::size_t position) {
      if (const auto loop = carried.find(position); loop != carried.end()) keep_values(position, loop->second);
      if (instruction.role == Role::branch && instruction.target <= position && carried.contains(instruction.target))
        add_trap(instruction);
      add(std::move(instruction));
    });
  }

 private:
  NumberType bits_of(const Operand& reg) const {
    const int bits = code().register_bits[reg.value];
    return {bits == 1 ? NumberType::Kind::predicate : NumberType::Kind::untyped, bits};
  }

  /// The new instruction has no guard, whatever the old one has.
  Operand computed(std::string opcode, std::vector<std::string> modifiers, NumberType type,
                   std::vector<Operand> operands, int line) {
    const Operand result = new_register(opcode == "setp" ? 1 : type.bits);
    operands.insert(operands.begin(), result);
    add({.opcode = std::move(opcode),
         .modifiers = std::move(modifiers),
         .type = type,
         .operands = std::move(operands),
         .line = line});
    return result;
  }

  void keep_values(std::size_t first, const std::vector<Operand>& registers) {
    for (const Operand& each : registers)
      kept_[first].emplace_back(each, computed("mov", {}, bits_of(each), {each}, 0));
  }

  void add_trap(const Instruction& branch) {
    constexpr NumberType predicate{NumberType::Kind::predicate, 1};
    const int line = branch.line;
    Operand is_stuck = branch.guard;
    if (std::exchange(is_stuck.negated, false)) is_stuck = computed("not", {}, predicate, {is_stuck}, line);
    for (const auto& [now, before] : kept_[branch.target]) {
      const Operand same =
          bits_of(now) == predicate
              ? computed("not", {}, predicate, {computed("xor", {}, predicate, {now, before}, line)}, line)
              : computed("setp", {"eq"}, bits_of(now), {now, before}, line);
      is_stuck = is_stuck.kind == Operand::Kind::none ? same : computed("and", {}, predicate, {is_stuck, same}, line);
    }
    add({.role = Role::trap, .opcode = "trap", .guard = is_stuck, .target = record::endless_loop, .line = line});
  }

  /// For the start of each loop, these are its steering registers, and those that hold what they were as the turn
  /// began.
  std::map<std::size_t, std::vector<std::pair<Operand, Operand>>> kept_;
};

}  // namespace

void trap_endless_loops(Code& code) { LoopTrapper(code).run(); }

}  // namespace gridscope
