#include "app/engine/cpu/watch/register_shadow.hpp"

#include "app/base/words.hpp"

namespace gridscope::cpu {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

/// Returns how many of an instruction's first sources only have their bits moved. The other sources say where to.
std::size_t carried_sources(const Instruction& instruction) {
  if (instruction.opcode == "cvt")
    return instruction.type.is_floating() || instruction.source_type.is_floating() || instruction.has("sat") ? 0 : 1;
  if (is_any_of(instruction.opcode, {"mov", "shl", "shr", "bfe", "brev"})) return 1;
  return is_any_of(instruction.opcode, {"selp", "bfi", "prmt", "shf"}) ? 2 : 0;
}

}  // namespace

void RegisterShadow::set_all() {
  if (std::exchange(unset_slots_, 0) > 0) std::ranges::fill(unset_, 0);
}

void RegisterShadow::assign(RegisterIndex slot, int lane, const UnsetBits& value) {
  has_met_unset_ = has_met_unset_ || value.bits != 0;
  if (value.bits == 0 || slot == sink_slot) return set(slot, lane_bit(lane));
  if (!details_[slot]) details_[slot] = std::make_unique<Details>();
  (*details_[slot])[lane] = value;
  if (std::exchange(unset_[slot], unset_[slot] | lane_bit(lane)) == 0) ++unset_slots_;
}

Lanes RegisterShadow::moved_bits(const Step& step, std::size_t carried, std::span<const Lanes> registers) const {
  std::array<Lanes, 2> shadows{};
  std::array<const Lanes*, 4> sources{};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const RegisterIndex slot = step.slots[i + 1];
    sources[i] = i < carried ? &shadows[i] : &registers[slot];
    for_each_lane(i < carried ? unset_[slot] : 0, [&](int lane) { shadows[i][lane] = of(slot, lane).bits; });
  }
  Lanes bits{};
  step.compute({step.instruction, bits, sources, record::warp_size});
  return bits;
}

UnsetBits RegisterShadow::result_of(const Step& step, int lane, std::span<const Lanes> registers) const {
  const Instruction& instruction = step.instruction;
  const std::uint64_t a = of(step.slots[1], lane).bits;
  const std::uint64_t b = of(step.slots[2], lane).bits;
  const std::uint64_t a_value = registers[step.slots[1]][lane];
  const std::uint64_t b_value = registers[step.slots[2]][lane];
  const bool multiplies_by_zero = is_any_of(instruction.opcode, {"mul", "mad"}) && !instruction.type.is_floating() &&
                                  (a == 0 || b == 0) && widened(a == 0 ? a_value : b_value, instruction.type) == 0;
  std::optional<UnsetOrigin> found;
  for (const RegisterIndex slot : std::span(step.slots).subspan(multiplies_by_zero ? 3 : 1)) {
    // The choice must not depend on the order of the sources, which tuning may change.
    const auto rank = [&](const UnsetOrigin& each) {
      return std::pair(each.source, each.line > 0 ? each.line : instruction.line);
    };
    const UnsetBits source = of(slot, lane);
    if (source.bits != 0 && (!found || rank(source.origin) < rank(*found))) found = source.origin;
  }
  if (!found) return {};
  UnsetOrigin origin = *found;
  if (instruction.opcode == "and") return {(a & b) | (a & b_value) | (b & a_value), origin};
  if (instruction.opcode == "or") return {(a & b) | (a & ~b_value) | (b & ~a_value), origin};
  if (instruction.opcode == "xor" || instruction.opcode == "not") return {a | b, origin};
  origin.computed = true;
  return {all_bits, origin};
}

void RegisterShadow::compute(const Step& step, LaneMask active, std::span<const Lanes> registers) {
  const Instruction& instruction = step.instruction;
  const RegisterIndex result = step.slots[0];
  if (instruction.unset) return for_each_lane(active, [&](int lane) { assign(result, lane, {all_bits}); });
  const auto unset_from = [&](std::size_t first_source) {
    LaneMask lanes = 0;
    for (const RegisterIndex slot : std::span(step.slots).subspan(first_source + 1)) lanes |= unset_[slot];
    return lanes & active;
  };
  const LaneMask affected = unset_from(0);
  if (affected == 0) return set(result, active);
  const std::size_t carried = carried_sources(instruction);
  const LaneMask moved = affected & ~unset_from(carried);
  const Lanes bits = moved != 0 ? moved_bits(step, carried, registers) : Lanes();
  for_each_lane(affected, [&](int lane) {
    UnsetBits value = result_of(step, lane, registers);
    if ((moved & lane_bit(lane)) != 0) {
      const bool takes_second = of(step.slots[1], lane).bits == 0;
      value = {bits[lane], of(step.slots[takes_second ? 2 : 1], lane).origin};
    }
    if (value.bits != all_bits || !value.origin.computed) value.bits = widened(value.bits, instruction.type);
    if (value.origin.line == 0 && instruction.opcode != "mov") value.origin.line = instruction.line;
    assign(result, lane, value);
  });
  set(result, active & ~affected);
}

}  // namespace gridscope::cpu
