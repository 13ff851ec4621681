#include "app/engine/cpu/tuning/tune.hpp"

#include "app/engine/cpu/tuning/passes.hpp"

namespace gridscope::cpu {

// A product that a loop does not change must leave the loop before it can be fused with a sum that stays.
void tune(std::vector<Instruction>& instructions, std::size_t registers) {
  fold_moves(instructions, registers);
  fuse_scalings(instructions, registers);
  hoist_invariants(instructions, registers);
  fuse_sums(instructions, registers);
  drop_unread_results(instructions, registers);
}

std::vector<bool> find_temporaries(const std::vector<Instruction>& instructions, std::size_t registers) {
  const RegisterUses uses(instructions, registers);
  std::vector<bool> temporary(registers);
  for (std::size_t reg = 0; reg < registers; ++reg) {
    const std::span<const Position> writers = uses.writers(reg);
    const std::span<const Position> readers = uses.readers(reg);
    temporary[reg] = writers.size() == 1 && !readers.empty() && writers[0] < readers.front() &&
                     uses.run_together(writers[0], readers.back());
  }
  return temporary;
}

}  // namespace gridscope::cpu
