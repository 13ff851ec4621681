#include "app/engine/cpu/decode.hpp"

#include <cstring>
#include <map>

#include "app/engine/cpu/atomics.hpp"

namespace gridscope::cpu {
namespace {

/// A clock moves only when it is read, so it is the same in every run, and a wait for it ends.
constexpr std::uint64_t ticks_per_reading = 1000;

class Decoder {
 public:
  Decoder(const Code& code, const Launch& launch) : launch_(launch) {
    decoded_.initial.resize(code.register_bits.size());
    sink_ = new_slot(0);
  }

  Decoded run(const Code& code) && {
    std::vector<std::uint32_t> positions;
    for (const Instruction& instruction : code.instructions) {
      positions.push_back(static_cast<std::uint32_t>(decoded_.steps.size()));
      // Debug PTX ends most blocks with a jump to the next line.
      if (instruction.role != Role::branch || instruction.target != positions.size()) translate(instruction);
    }
    for (Step& step : decoded_.steps) {
      if (step.instruction.role == Role::branch) step.instruction.target = positions[step.instruction.target];
    }
    return std::move(decoded_);
  }

 private:
  Slot new_slot(std::uint64_t value) {
    decoded_.initial.push_back(value);
    return static_cast<Slot>(decoded_.initial.size() - 1);
  }

  Slot slot_of(const Operand& operand) {
    if (operand.kind == Operand::Kind::reg) return static_cast<Slot>(operand.value);
    if (operand.kind == Operand::Kind::none) return sink_;
    if (operand.kind == Operand::Kind::special) {
      std::optional<Slot>& slot = decoded_.special[operand.value];
      if (!slot) slot = new_slot(0);
      return *slot;
    }
    const auto [entry, added] = constants_.emplace(operand.value, 0);
    if (added) entry->second = new_slot(operand.value);
    return entry->second;
  }

  /// Restates what has no implementation of its own as instructions that do.
  void translate(const Instruction& instruction) {
    const auto add_as = [&](const char* opcode, std::vector<Operand> operands) {
      add({.opcode = opcode,
           .type = instruction.type,
           .operands = std::move(operands),
           .guard = instruction.guard,
           .line = instruction.line});
    };
    const std::vector<Operand>& operands = instruction.operands;
    if (instruction.role == Role::argument) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &launch_.arguments[instruction.offset], instruction.type.bytes());
      add_as("mov", {operands[0], {Operand::Kind::constant, widened(bits, instruction.type)}});
    } else if (instruction.role != Role::fence) {
      for (const Operand& operand : operands) {
        if (operand.kind != Operand::Kind::special || operand.value < first_clock_register) continue;
        add_as("add", {operand, operand, {Operand::Kind::constant, ticks_per_reading}});
      }
      add(instruction);
    }
  }

  void add(const Instruction& instruction) {
    Step step{.instruction = instruction, .divides_integers = instruction.divides_integers()};
    step.slots.fill(sink_);
    std::ranges::transform(instruction.operands, step.slots.begin(),
                           [&](const Operand& each) { return slot_of(each); });
    if (instruction.guard.kind != Operand::Kind::none) step.guard = slot_of(instruction.guard);
    if (instruction.role == Role::compute) {
      step.compute = compute_for(instruction);
      step.modes = real_modes_of(instruction);
    }
    if (instruction.opcode == "atom") step.update = atomic_update_for(instruction);
    if (instruction.role == Role::collective) step.collective = collective_for(instruction);
    decoded_.steps.push_back(std::move(step));
  }

  const Launch& launch_;
  Decoded decoded_;
  Slot sink_;
  std::map<std::uint64_t, Slot> constants_;
};

}  // namespace

Decoded decode(const Code& code, const Launch& launch) { return Decoder(code, launch).run(code); }

}  // namespace gridscope::cpu
