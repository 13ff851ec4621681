#include "app/engine/cpu/decode.hpp"

#include <cstring>
#include <map>

#include "app/engine/cpu/access.hpp"
#include "app/engine/cpu/instructions/atomics.hpp"
#include "app/engine/cpu/tuning/tune.hpp"

namespace gridscope::cpu {
namespace {

/// A clock moves only when it is read, so it is the same in every run, and a wait for it ends.
constexpr std::uint64_t ticks_per_reading = 1000;

/// Returns the instructions with each argument as a constant. It drops each jump to the next line, with which debug PTX
/// ends most of its blocks.
std::vector<Instruction> simplified(const Code& code, const Launch& launch, Pace pace) {
  std::vector<Instruction> instructions = code.instructions;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    Instruction& instruction = instructions[i];
    if ((instruction.role == Role::probe_real && pace != Pace::stepping) ||
        (instruction.role == Role::branch && instruction.target == i + 1))
      instruction = {.role = Role::hint};
    if (instruction.role != Role::argument) continue;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &launch.arguments[instruction.offset], instruction.type.bytes());
    instruction = {.opcode = "mov",
                   .type = instruction.type,
                   .operands = {instruction.operands[0], {Operand::Kind::constant, widened(bits, instruction.type)}},
                   .guard = instruction.guard,
                   .line = instruction.line};
  }
  if (pace == Pace::tuned) tune(instructions, code.register_bits.size());
  return instructions;
}

bool may_divide_by_zero(const Instruction& instruction) {
  if (!instruction.divides_integers()) return false;
  const Operand& divisor = instruction.operands[2];
  return divisor.kind != Operand::Kind::constant || widened(divisor.value, instruction.type) == 0;
}

class Decoder {
 public:
  Decoder(const Code& code, const Launch& launch, Pace pace) : code_(code), launch_(launch), pace_(pace) {
    decoded_.initial.resize(sink_slot + 1);
  }

  Decoded run(const std::vector<Instruction>& instructions) && {
    std::vector<Step>& steps = decoded_.steps;
    std::vector<std::uint32_t> positions;
    for (const Instruction& instruction : instructions) {
      positions.push_back(static_cast<std::uint32_t>(steps.size()));
      if (instruction.role != Role::hint) translate(instruction);
    }
    std::vector<bool> entered(steps.size() + 1);
    for (Step& step : steps) {
      if (step.instruction.role != Role::branch) continue;
      step.instruction.target = positions[step.instruction.target];
      entered[step.instruction.target] = true;
    }
    for (std::size_t i = steps.size(), next_barrier = steps.size(); i-- > 0;) {
      Step& step = steps[i];
      if (step.instruction.role == Role::barrier) next_barrier = i;
      step.skips_barrier = step.instruction.role == Role::branch && step.instruction.target > next_barrier &&
                           step.instruction.loop != Loop::recursion;
    }
    if (pace_ == Pace::tuned) find_plain_runs(entered, find_temporaries(instructions, code_.register_bits.size()));
    return std::move(decoded_);
  }

 private:
  void find_plain_runs(const std::vector<bool>& entered, const std::vector<bool>& temporary) {
    std::vector<Step>& steps = decoded_.steps;
    std::vector<PlainStep>& plain_steps = decoded_.plain_steps;
    for (auto i = static_cast<std::uint32_t>(steps.size()); i-- > 0;) {
      Step& step = steps[i];
      step.guard_was_probed = i > 0 && !entered[i] && steps[i - 1].instruction.role == Role::probe_condition &&
                              !steps[i - 1].guard && step.guard == steps[i - 1].slots[0];
      const bool is_plain =
          step.compute != nullptr && !step.guard && !step.modes && !step.divides_integers && !step.instruction.unset;
      if (!is_plain && !step.only_for_detail) continue;
      const bool goes_on = i + 1 < steps.size() && !entered[i + 1] && steps[i + 1].plain.next != 0;
      const auto count = static_cast<std::uint32_t>(plain_steps.size());
      step.plain = goes_on ? steps[i + 1].plain : PlainRun{count, count, i + 1};
      if (!is_plain) continue;
      const Operand& result = step.instruction.operands[0];
      plain_steps.push_back({step.vector_compute,
                             {step.slots[0], step.slots[1], step.slots[2], step.slots[3]},
                             i,
                             result.kind == Operand::Kind::reg && temporary[result.value]});
      ++step.plain.end;
      step.plain.flops += step.instruction.flops;
    }
    // The list was made from the back.
    std::ranges::reverse(plain_steps);
    const auto count = static_cast<std::uint32_t>(plain_steps.size());
    for (Step& step : steps)
      step.plain = {count - step.plain.end, count - step.plain.begin, step.plain.next, step.plain.flops};
  }

  RegisterIndex new_slot(std::uint64_t value) {
    decoded_.initial.push_back(value);
    return static_cast<RegisterIndex>(decoded_.initial.size() - 1);
  }

  RegisterIndex slot_of(const Operand& operand) {
    if (operand.kind == Operand::Kind::none) return sink_slot;
    if (operand.kind == Operand::Kind::special) {
      std::optional<RegisterIndex>& slot = decoded_.special[operand.value];
      if (!slot) slot = new_slot(0);
      return *slot;
    }
    const auto [entry, added] = slots_.try_emplace({operand.kind, operand.value});
    if (added) entry->second = new_slot(operand.kind == Operand::Kind::constant ? operand.value : 0);
    return entry->second;
  }

  void translate(const Instruction& instruction) {
    for (const Operand& operand : instruction.operands) {
      if (!operand.is_clock()) continue;
      add({.opcode = "add",
           .type = instruction.type,
           .operands = {operand, operand, {Operand::Kind::constant, ticks_per_reading}},
           .guard = instruction.guard,
           .line = instruction.line});
    }
    add(instruction);
  }

  void add(const Instruction& instruction) {
    Step step{.divides_integers = may_divide_by_zero(instruction), .instruction = instruction};
    step.slots.fill(sink_slot);
    std::ranges::transform(instruction.operands, step.slots.begin(),
                           [&](const Operand& each) { return slot_of(each); });
    if (instruction.guard.kind != Operand::Kind::none) step.guard = slot_of(instruction.guard);
    if (instruction.role == Role::compute) {
      step.compute = compute_for(instruction);
      step.modes = real_modes_of(instruction);
      if (pace_ != Pace::plain && !step.modes) step.vector_compute = vectors().compute_for(instruction);
    }
    if (instruction.role == Role::access) {
      const AccessSite& site = code_.accesses[instruction.target];
      step.access = site.access;
      step.operation = site.operation.value_or(0);
      step.request_bytes = site.operation ? code_.operations[step.operation].bytes : 0;
      step.request_offset = instruction.offset + site.to_start;
      step.is_atomic_for_grid = instruction.is_atomic_for_grid();
      step.footprint = decoded_.footprints++;
      step.perform = perform_for(instruction.type, step.access);
    }
    step.only_for_detail = instruction.role == Role::probe_comparison ||
                           (instruction.role == Role::probe_variable &&
                            std::ranges::count(launch_.index, instruction.target, &IndexAxis::variable) == 0);
    if (instruction.opcode == "atom") step.update = atomic_update_for(instruction);
    if (instruction.role == Role::collective) step.collective = collective_for(instruction);
    decoded_.steps.push_back(std::move(step));
  }

  const Code& code_;
  const Launch& launch_;
  Pace pace_;
  Decoded decoded_;
  /// These are the slots of the registers and constants that are in use.
  std::map<std::pair<Operand::Kind, std::uint64_t>, RegisterIndex> slots_;
};

}  // namespace

Decoded decode(const Code& code, const Launch& launch, Pace pace) {
  return Decoder(code, launch, pace).run(simplified(code, launch, pace));
}

}  // namespace gridscope::cpu
