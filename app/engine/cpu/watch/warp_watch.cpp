#include "app/engine/cpu/watch/warp_watch.hpp"

#include "app/engine/cpu/instructions/vectors.hpp"

namespace gridscope::cpu {
namespace {

/// Calls `visit` with a zero of the unsigned type that has this many bytes.
void with_word_of(int bytes, const auto& visit) {
  if (bytes == 4) return visit(std::uint32_t{0});
  if (bytes == 8) return visit(std::uint64_t{0});
  return bytes == 2 ? visit(std::uint16_t{0}) : visit(std::uint8_t{0});
}

/// Returns whether all bytes from the first lane's to the last's are set, or have now been set by a write to them all.
bool set_together(std::span<ByteState> states, const Footprint& footprint, int bytes, bool writes) {
  static constexpr auto all_set = [] {
    std::array<ByteState, 512> all{};
    all.fill(is_set);
    return all;
  }();
  const auto reached = states.subspan(footprint.lowest(), footprint.highest() - footprint.lowest() + bytes);
  const Spread& spread = footprint.spread();
  if (writes && std::has_single_bit(spread.lanes & ~spread.following)) {
    std::ranges::fill(reached, is_set);
    return true;
  }
  return reached.size() <= all_set.size() && std::memcmp(reached.data(), all_set.data(), reached.size()) == 0;
}

}  // namespace

void WarpWatch::start(Count first_thread, Count first_in_block) {
  first_thread_ = first_thread;
  first_in_block_ = first_in_block;
  shadow_.set_all();
  counted_.clear();
  unset_reads_.clear();
  short_shuffles_.clear();
  skips_.clear();
}

void WarpWatch::before(const Step& step, std::uint32_t position, LaneMask lanes, LaneMask active) {
  const Instruction& instruction = step.instruction;
  switch (instruction.role) {
    case Role::compute: return shadow_.compute(step, active, registers_);
    case Role::branch:
      // A library's branch, as inside sinf, only serves its result.
      if (step.guard && !instruction.in_library) use(*step.guard, lanes, ValueUse::branch, instruction.line);
      if (step.skips_barrier && active != 0) note_skip({position, instruction.target}, active);
      return;
    case Role::barrier:
      for (Skip& skip : skips_) skip = {skip.positions, skip.lanes & ~active, skip.worked & ~active};
      use(step.slots[1], active, ValueUse::branch, instruction.line);
      return shadow_.set(step.slots[0], active);
    case Role::fence: return block_.observer().fence(instruction, first_thread_, active);
    case Role::active_mask: return shadow_.set(step.slots[0], active);
    case Role::print: shadow_.set(step.slots[0], active); [[fallthrough]];
    case Role::probe_condition:
      for (Skip& skip : skips_) skip.worked |= skip.lanes & active;
      return;
    default: return;
  }
}

void WarpWatch::note_skip(const Range& positions, LaneMask lanes) {
  const auto known = std::ranges::find(skips_, positions, &Skip::positions);
  (known != skips_.end() ? *known : skips_.emplace_back(positions)).lanes |= lanes;
}

void WarpWatch::retire(LaneMask lanes) {
  if (shadow_.has_met_unset()) block_.found().met_unset = true;
  for (const Skip& skip : skips_) {
    if ((skip.worked & lanes) != 0)
      block_.note_skip(skip.positions, first_thread_ + std::countr_zero(skip.worked & lanes));
  }
}

void WarpWatch::access(const Step& step, LaneMask active, const Footprint* footprint) {
  const Instruction& instruction = step.instruction;
  if (has_unset_registers()) {
    use(step.slots[1], active, ValueUse::address, instruction.line);
    if (instruction.printed) use(step.slots[2], active, ValueUse::printing, instruction.line);
  }
  if (footprint == nullptr) return access_by_lane(step, active);
  access_array({instruction, step.access, first_thread_, active, footprint->region(), footprint->spread().offsets,
                footprint->shift(), registers_[step.slots[2]], footprint->surveys()},
               step, footprint);
}

void WarpWatch::access_by_lane(const Step& step, LaneMask active) {
  const Instruction& instruction = step.instruction;
  const Lanes& addresses = registers_[step.slots[1]];
  const int bytes = instruction.type.bytes();
  LaneMask performed = 0;
  for (LaneMask left = active; left != 0;) {
    const record::Region region = record::region_of(addresses[std::countr_zero(left)] + instruction.offset);
    const Count last = memory_[region].bytes - bytes;
    Spread spread;
    vectors().survey(addresses, instruction.offset - record::address_of(region), left, bytes, instruction.alignment,
                     spread);
    LaneMask here = left;
    LaneMask inside = left;
    if (last < 0 || std::cmp_greater(spread.highest, last) || !spread.aligned) {
      for_each_lane(left, [&](int lane) {
        const std::uint64_t offset = spread.offsets[lane];
        if (record::region_of(addresses[lane] + instruction.offset) != region) here &= ~lane_bit(lane);
        if (std::cmp_greater(offset, last) || offset % instruction.alignment != 0) inside &= ~lane_bit(lane);
      });
    }
    if (inside != 0)
      access_array(
          {instruction, step.access, first_thread_, inside, region, spread.offsets, 0, registers_[step.slots[2]]}, step,
          nullptr);
    performed |= inside;
    left &= ~here;
  }
  shadow_.set(step.slots[0], active & ~performed);
}

void WarpWatch::access_array(const ObservedAccess& access, const Step& step, const Footprint* footprint) {
  const ArrayView& view = memory_[access.region];
  if (view.space == record::Space::global || view.space == record::Space::shared) {
    block_.observer().access(access);
    for (Skip& skip : skips_) skip.worked |= skip.lanes & access.lanes;
  }
  ArrayShadow* const shadow = block_.shadow_of(access.region);
  const bool writes = access.kind == record::Access::write;
  LaneMask affected = shadow_.unset_lanes(step.slots[2]) & access.lanes;
  if (shadow == nullptr || (affected == 0 && !shadow->has_unset)) return shadow_.set(step.slots[0], access.lanes);
  if (footprint != nullptr && affected == 0 && view.thread_stride == 0 &&
      set_together(shadow->states.span(), *footprint, access.instruction.type.bytes(), writes))
    return shadow_.set(step.slots[0], access.lanes);
  ByteState* const states = shadow->states.data() + first_in_block_ * view.thread_stride;
  const auto states_of = [&, stride = view.thread_stride](int lane) {
    return states + lane * stride + access.offset(lane);
  };
  with_word_of(access.instruction.type.bytes(), [&]<class Word>(Word word) {
    constexpr auto all_set = static_cast<Word>(static_cast<Word>(~Word{0}) / 0xff * is_set);
    for_each_lane(access.lanes & ~affected, [&](int lane) {
      writes ? std::memcpy(states_of(lane), &all_set, sizeof word) : std::memcpy(&word, states_of(lane), sizeof word);
      affected |= writes || word == all_set ? 0 : lane_bit(lane);
    });
  });
  for_each_lane(affected, [&](int lane) {
    const UnsetBits found = writes ? UnsetBits() : load(access, lane, *shadow, states_of(lane));
    UnsetBits stored = shadow_.of(step.slots[2], lane);
    if (access.kind == record::Access::atomic && !access.instruction.has("exch")) {
      if (found.bits != 0) stored = found;
      stored.origin.computed = true;
    }
    if (access.kind != record::Access::read) store(access, lane, stored, *shadow, states_of(lane));
    shadow_.assign(step.slots[0], lane, found);
  });
  shadow_.set(step.slots[0], access.lanes & ~affected);
}

UnsetBits WarpWatch::load(const ObservedAccess& access, int lane, const ArrayShadow& shadow, const ByteState* states) {
  const Count offset = access.offset(lane);
  const NumberType type = access.instruction.type;
  std::uint64_t bits = 0;
  ByteState state = as_at_start;
  for (int byte = 0; byte < type.bytes(); ++byte) {
    if (states[byte] == is_set || (states[byte] == as_at_start && !shadow.starts_unset(offset + byte))) continue;
    bits |= std::uint64_t{0xff} << (8 * byte);
    state = std::max(state, states[byte]);
  }
  if (bits == 0) return {};
  if (state != as_at_start) return {widened(bits, type), block_.launch_shadow().origin_of(state)};
  const bool is_variable = access.region == record::frame_region || access.region == record::stack_region;
  const record::Region source = is_variable ? variables_region : access.region;
  if (!is_variable) unset_reads_[{source, access.instruction.line}][lane] = offset;
  return {widened(bits, type), {access.instruction.line, static_cast<std::uint8_t>(source)}};
}

void WarpWatch::store(const ObservedAccess& access, int lane, UnsetBits value, ArrayShadow& shadow, ByteState* states) {
  const Instruction& instruction = access.instruction;
  value.bits = widened(value.bits, {.bits = instruction.type.bits});
  UnsetOrigin& origin = value.origin;
  if (value.bits != 0 && shadow.array.space == record::Space::global && access.region != record::heap_region) {
    const ArrayShadow* source =
        origin.source < record::region_count ? block_.launch_shadow().of(origin.source) : nullptr;
    // A struct may have padding, and an array that is partly set may be copied whole.
    const bool is_copy = !shadow.array.element.is_one_number() ||
                         (source != nullptr && source->array.unset != Ranges({0, source->array.bytes()}));
    origin.is_result = origin.computed || !is_copy;
    if (origin.is_result) use(origin, lane, ValueUse::result, instruction.line);
    if (!shadow.has_origins) shadow.has_unset = shadow.has_origins = true;
  }
  const ByteState unset = value.bits != 0 ? block_.launch_shadow().state_for(origin) : is_set;
  // A byte with some bit-fields set counts as set.
  for (int byte = 0; byte < instruction.type.bytes(); ++byte)
    states[byte] = (value.bits >> (8 * byte) & 0xff) == 0xff ? unset : is_set;
}

void WarpWatch::use(RegisterIndex slot, LaneMask lanes, ValueUse how, int line) {
  for_each_lane(shadow_.unset_lanes(slot) & lanes,
                [&](int lane) { use(shadow_.of(slot, lane).origin, lane, how, line); });
}

void WarpWatch::use(const UnsetOrigin& origin, int lane, ValueUse how, int line) {
  if (origin.source == shuffle_source_region) {
    const auto known = short_shuffles_.find(origin.line);
    return blame_mask(lane_bit(lane), known != short_shuffles_.end() ? known->second : BadMasks{.line = origin.line});
  }
  LaneMask& counted = counted_[origin.source];
  UnsetUses uses{.threads = (std::exchange(counted, counted | lane_bit(lane)) & lane_bit(lane)) == 0 ? 1 : 0,
                 .surest = how,
                 .thread = first_thread_ + lane,
                 .use = how,
                 .read_line = origin.line > 0 ? origin.line : line,
                 .use_line = line};
  const auto reads = unset_reads_.find({origin.source, origin.line});
  if (reads != unset_reads_.end() && reads->second.contains(lane)) uses.offset = reads->second[lane];
  block_.found().add(origin.source, uses);
}

void WarpWatch::blame_mask(LaneMask lanes, BadMasks masks) {
  if (lanes == 0) return;
  LaneMask& counted = counted_[shuffle_source_region];
  masks.threads = std::popcount(lanes & ~std::exchange(counted, counted | lanes));
  masks.thread = first_thread_ + std::countr_zero(lanes);
  block_.found().add(masks);
}

void WarpWatch::meet(LaneMask party, LaneMask missing, const std::array<const Step*, record::warp_size>& steps) {
  using enum BadMasks::Reason;
  const int first = std::countr_zero(party);
  const Instruction& any = steps[first]->instruction;
  const auto mask = from_bits<LaneMask>(registers_[steps[first]->slots[2]][first]);
  const auto blamed = [&](BadMasks::Reason reason) { return BadMasks{0, reason, 0, any.line, mask, party}; };
  blame_mask(party & ~mask, blamed(caller_left_out));
  blame_mask(missing != 0 ? party : 0, blamed(lane_missing));
  if (steps[first]->collective == nullptr) return block_.observer().warp_sync(first_thread_, party);
  block_.observer().exchange(first_thread_, party);
  std::array<UnsetBits, record::warp_size> results{};
  UnsetBits joint;
  for_each_lane(party, [&](int lane) {
    const auto [result, predicate, mask_slot, a, b, c] = steps[lane]->slots;
    if (shadow_.of(a, lane).bits != 0) joint = {~std::uint64_t{0}, shadow_.of(a, lane).origin};
    if (any.opcode != "shfl") return;
    const int source =
        record::shuffle_source(shuffle_mode_of(any), lane, registers_[b][lane], registers_[c][lane]).lane;
    if ((party & lane_bit(source)) != 0) return void(results[lane] = shadow_.of(steps[source]->slots[3], source));
    results[lane] = {~std::uint64_t{0}, {any.line, shuffle_source_region, true}};
    short_shuffles_[any.line] = blamed(source_absent);
  });
  for_each_lane(party, [&](int lane) {
    shadow_.assign(steps[lane]->slots[0], lane, any.opcode == "shfl" ? results[lane] : joint);
    shadow_.set(steps[lane]->slots[1], lane_bit(lane));
  });
}

}  // namespace gridscope::cpu
