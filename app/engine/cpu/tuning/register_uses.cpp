#include "app/engine/cpu/tuning/register_uses.hpp"

#include <numeric>
#include <ranges>

namespace gridscope::cpu {
namespace {

bool has_any_in(std::span<const Position> positions, Position begin, Position end) {
  const auto next = std::ranges::lower_bound(positions, begin);
  return next != positions.end() && *next < end;
}

bool ends_stretch(Role role) {
  return role == Role::branch || role == Role::barrier || role == Role::collective || role == Role::trap ||
         role == Role::exit;
}

}  // namespace

bool only_computes(const Instruction& instruction) {
  return instruction.role == Role::compute && instruction.guard.kind == Operand::Kind::none && !instruction.unset &&
         instruction.operands[0].kind == Operand::Kind::reg && !instruction.divides_integers() &&
         !instruction.reads_clock();
}

RegisterUses::Lists::Lists(const std::vector<std::pair<std::uint64_t, Position>>& entries, std::size_t keys)
    : starts_(keys + 1), positions_(entries.size()) {
  for (const auto& [key, position] : entries) ++starts_[key];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const auto& [key, position] : std::views::reverse(entries)) positions_[--starts_[key]] = position;
}

RegisterUses::RegisterUses(const std::vector<Instruction>& instructions, std::size_t registers)
    : stretches_(instructions.size()) {
  std::vector<std::pair<std::uint64_t, Position>> writes;
  std::vector<std::pair<std::uint64_t, Position>> reads;
  std::vector<std::pair<std::uint64_t, Position>> jumps;
  for (Position i = 0; i < instructions.size(); ++i) {
    const Instruction& instruction = instructions[i];
    for_each_result(instruction, [&](std::uint64_t reg) { writes.emplace_back(reg, i); });
    for_each_source(instruction, [&](const Operand& source) { reads.emplace_back(source.value, i); });
    if (instruction.role == Role::branch) jumps.emplace_back(instruction.target, i);
  }
  writers_ = Lists(writes, registers);
  readers_ = Lists(reads, registers);
  branches_ = Lists(jumps, instructions.size() + 1);
  for (Position i = 1; i < instructions.size(); ++i)
    stretches_[i] = ends_stretch(instructions[i - 1].role) || !branches_[i].empty() ? i : stretches_[i - 1];
}

std::optional<Position> RegisterUses::sole_writer(const Operand& operand) const {
  if (operand.kind != Operand::Kind::reg || writers_[operand.value].size() != 1) return std::nullopt;
  return writers_[operand.value][0];
}

bool RegisterUses::is_written_in(const Operand& operand, Position begin, Position end) const {
  return operand.kind == Operand::Kind::reg && has_any_in(writers_[operand.value], begin, end);
}

bool RegisterUses::is_read_in(const Operand& operand, Position begin, Position end) const {
  return operand.kind == Operand::Kind::reg && has_any_in(readers_[operand.value], begin, end);
}

}  // namespace gridscope::cpu
