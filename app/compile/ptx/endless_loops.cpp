#include "app/compile/ptx/endless_loops.hpp"

namespace gridscope {
namespace {

class EndlessProof {
 public:
  EndlessProof(const Code& code, const Writers& writers, std::size_t first, std::size_t last)
      : all_(code.instructions), writers_(writers), first_(first), last_(last) {}

  /// A decision matters if it leaves the loop, or jumps over one that matters.
  bool holds() {
    std::vector<std::size_t> mattering;
    for (std::size_t i = last_ + 1; i-- > first_;) {
      const Instruction& each = all_[i];
      const bool branches = each.role == Role::branch;
      if (branches && each.loop == Loop::recursion) return false;
      const bool leaves = each.role == Role::exit || each.role == Role::trap ||
                          (branches && (i == last_ || each.target < first_ || each.target > last_));
      const bool skips = branches && !mattering.empty() && (each.target == first_ || each.target > mattering.back());
      // The branch that closes the loop leads out only by not being taken.
      if ((!leaves && !skips) || (i == last_ && each.guard.kind == Operand::Kind::none)) continue;
      if (!is_fixed(each.guard)) return false;
      mattering.push_back(i);
    }
    return std::ranges::none_of(mattering, [&](std::size_t i) { return is_in_inner_loop(i); }) && !has_side_entry();
  }

 private:
  bool is_fixed(const Operand& operand) {
    constexpr int most_followed = 256;
    if (operand.kind == Operand::Kind::special) return operand.value < first_clock_register;
    if (operand.kind != Operand::Kind::reg) return true;
    const std::vector<std::size_t>& writers = writers_[operand.value];
    if (std::ranges::lower_bound(writers, first_) == std::ranges::upper_bound(writers, last_)) return true;
    const Instruction& writer = all_[writers.front()];
    return ++followed_ <= most_followed && writers.size() == 1 && writer.role == Role::compute &&
           writer.guard.kind == Operand::Kind::none &&
           std::ranges::all_of(std::span(writer.operands).subspan(1),
                               [&](const Operand& each) { return is_fixed(each); });
  }

  bool is_in_inner_loop(std::size_t position) const {
    return std::ranges::any_of(std::span(all_).subspan(position, last_ - position), [&](const Instruction& each) {
      return each.role == Role::branch && each.target > first_ && each.target <= position;
    });
  }

  bool has_side_entry() const {
    const auto enters = [&](const Instruction& each) {
      return each.role == Role::branch && each.target > first_ && each.target <= last_;
    };
    return std::ranges::any_of(std::span(all_).first(first_), enters) ||
           std::ranges::any_of(std::span(all_).subspan(last_ + 1), enters);
  }

  const std::vector<Instruction>& all_;
  const Writers& writers_;
  std::size_t first_;
  std::size_t last_;
  int followed_ = 0;
};

}  // namespace

bool is_endless(const Code& code, const Writers& writers, std::size_t first, std::size_t last) {
  return EndlessProof(code, writers, first, last).holds();
}

}  // namespace gridscope
