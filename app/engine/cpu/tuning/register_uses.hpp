#pragma once

// A register that may be read before it is set gets a value at the start of the code. So where a register has only one
// writer, that writer has run before each reader.

#include <optional>
#include <span>
#include <vector>

#include "app/program/code.hpp"

namespace gridscope::cpu {

using Position = std::uint32_t;

/// Returns whether the instruction always sets a register from its sources, and does nothing else.
bool only_computes(const Instruction& instruction);

/// Says where each register was written and read when this was made. All lists are in ascending order.
class RegisterUses {
 public:
  RegisterUses(const std::vector<Instruction>& instructions, std::size_t registers);

  std::span<const Position> writers(std::uint64_t reg) const { return writers_[reg]; }
  /// An instruction that reads a register twice is listed twice.
  std::span<const Position> readers(std::uint64_t reg) const { return readers_[reg]; }
  std::span<const Position> branches_to(Position position) const { return branches_[position]; }
  std::optional<Position> sole_writer(const Operand& operand) const;

  /// These look at the instructions from `begin` up to `end`, and without it.
  bool is_written_in(const Operand& operand, Position begin, Position end) const;
  bool is_read_in(const Operand& operand, Position begin, Position end) const;
  /// Returns whether no lane can join, leave or wait between the two instructions.
  bool run_together(Position first, Position last) const { return stretches_[first] == stretches_[last]; }

 private:
  /// This holds a list for each key, all in one vector.
  class Lists {
   public:
    Lists() = default;
    Lists(const std::vector<std::pair<std::uint64_t, Position>>& entries, std::size_t keys);
    std::span<const Position> operator[](std::uint64_t key) const {
      return std::span(positions_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
    }

   private:
    std::vector<Position> starts_;
    std::vector<Position> positions_;
  };

  Lists writers_;
  Lists readers_;
  Lists branches_;
  std::vector<Position> stretches_;
};

}  // namespace gridscope::cpu
