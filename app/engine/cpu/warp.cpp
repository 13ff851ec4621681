#include "app/engine/cpu/warp.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "app/base/error.hpp"
#include "app/engine/cpu/access.hpp"
#include "kernels/record/print.hpp"

namespace gridscope::cpu {
namespace {

/// Returns the registers from `lane_register` on that depend on the lane alone.
std::array<LaneMask, warp_register - lane_register> registers_of_lane(int lane) {
  const LaneMask below = first_lanes(lane);
  const LaneMask own = lane_bit(lane);
  return {static_cast<LaneMask>(lane), own, below, below | own, ~(below | own), ~below};
}

LaneMask as_read_by(const Operand& predicate, LaneMask holds) { return predicate.negated ? ~holds : holds; }

}  // namespace

RunContext::RunContext(const Program& program, const Launch& launched, std::stop_token stop_token, Pace chosen_pace)
    : code(program.code),
      launch(launched),
      conditions(program.conditions.size()),
      pace(chosen_pace),
      decoded(decode(code, launch, pace)),
      thread_idx(launch.warps_per_block()),
      stop(std::move(stop_token)) {
  for (Count thread = 0; thread < launch.block_size(); ++thread) {
    const Dim3 index = launch.thread_idx(thread);
    for (int axis = 0; axis < axes; ++axis)
      thread_idx[thread / record::warp_size][axis][thread % record::warp_size] = index[axis];
  }
}

Warp::Warp(const RunContext& run, const WorkerMemory& memory, std::span<Footprint> footprints, WarpRecorder recorder,
           BlockWatch* watch)
    : run_(run),
      memory_(memory),
      footprints_(footprints),
      recorder_(std::move(recorder)),
      registers_(run.decoded.initial.size()),
      watch_(watch == nullptr ? nullptr : std::make_unique<WarpWatch>(*watch, memory, registers_)) {
  for (std::size_t slot = 0; slot < registers_.size(); ++slot) registers_[slot].fill(run.decoded.initial[slot]);
  const auto& special = run.decoded.special;
  for (int axis = 0; axis < axes; ++axis) {
    if (const auto slot = special[block_dim_register + axis]) registers_[*slot].fill(run.launch.block.size[axis]);
    if (const auto slot = special[grid_dim_register + axis]) registers_[*slot].fill(run.launch.grid.size[axis]);
  }
  for (int i = lane_register; i < warp_register; ++i) {
    const auto slot = special[i];
    if (!slot) continue;
    for (int lane = 0; lane < record::warp_size; ++lane)
      registers_[*slot][lane] = registers_of_lane(lane)[i - lane_register];
  }
  // The engine acts as one SM that holds one block at a time.
  if (const auto slot = special[warp_count_register]) registers_[*slot].fill(run.launch.warps_per_block());
  if (const auto slot = special[sm_count_register]) registers_[*slot].fill(1);
}

void Warp::start(const WarpPlace& place) {
  const auto& special = run_.decoded.special;
  const auto set = [&](int which, Count value) {
    const auto slot = special[which];
    if (slot && std::cmp_not_equal(registers_[*slot][0], value)) registers_[*slot].fill(value);
  };
  for (int axis = 0; axis < axes; ++axis) {
    if (const auto slot = special[thread_idx_register + axis])
      run_.vectors.blend(registers_[*slot], run_.thread_idx[place.warp][axis], all_lanes);
    set(block_idx_register + axis, place.block_idx[axis]);
  }
  set(warp_register, place.warp);
  for (const std::optional<RegisterIndex>& slot : std::span(special).subspan(first_clock_register)) {
    if (slot) registers_[*slot].fill(0);
  }
  width_ = place.width;
  live_ = first_lanes(width_);
  if (most_steps_ > 0) steps_ = {};
  stepping_ = live_;
  common_steps_ = 0;
  most_steps_ = 0;
  turns_ = 0;
  ready_.push_back({0, live_});
  recorder_.begin(place);
  if (watch_) watch_->start(recorder_.warp_start(), recorder_.warp_start() - recorder_.block_start());
}

template <class MaybeStepObserver>
void Warp::run_ready(MaybeStepObserver step_observer) {
  while (!ready_.empty()) {
    const Group group = ready_.back();
    ready_.pop_back();
    if (!run(group, step_observer)) return;
    if (ready_.empty() && yielded_.empty() && !parked_.empty()) resume(parked_.take_hindmost());
  }
  if (ended()) recorder_.end();
}

void Warp::end_yielding() {
  for (const Group& group : yielded_) schedule(group);
  yielded_.clear();
}

void Warp::give_up() {
  if (ended()) return;
  for (const Group& group : std::exchange(yielded_, {})) stop(group.lanes, record::step_limit, group.spin_line);
  run_ready(nullptr);
}

void Warp::advance() {
  progressed_ = false;
  if (ended()) return;
  end_yielding();
  run_ready(nullptr);
}

std::optional<std::uint32_t> Warp::next_position() const {
  return ready_.empty() ? std::nullopt : std::optional(ready_.back().position);
}

void Warp::advance_while(StepObserver& step_observer) { run_ready(&step_observer); }

void Warp::pass_barrier(Count votes) {
  for (const Group& group : at_barrier_) {
    const Step& barrier = run_.decoded.steps[group.position - 1];
    if (!barrier.instruction.operands.empty()) {
      for_each_lane(group.lanes, [&](int lane) { registers_[barrier.slots[0]][lane] = votes; });
    }
    schedule(group);
  }
  at_barrier_.clear();
  votes_ = 0;
}

void Warp::list_waits(std::vector<BarrierWait>& waits) const {
  for (const Group& group : at_barrier_) {
    const std::uint32_t position = group.position - 1;
    const Count first = recorder_.warp_start() + std::countr_zero(group.lanes);
    auto wait = std::ranges::lower_bound(waits, position, {}, &BarrierWait::position);
    if (wait == waits.end() || wait->position != position) {
      wait = waits.insert(wait, {position, run_.decoded.steps[position].instruction.line, first});
    }

    wait->first_thread = std::min(wait->first_thread, first);
  }
}

void Warp::schedule(Group group) {
  if (group.lanes == 0) return;
  const auto place = std::ranges::lower_bound(ready_, group.position, std::greater(), &Group::position);
  if (place != ready_.end() && place->position == group.position) {
    place->lanes |= group.lanes;
  } else {
    ready_.insert(place, group);
  }
}

[[gnu::always_inline]] inline LaneMask Warp::holds(RegisterIndex predicate) const {
  return run_.vectors.holds(registers_[predicate]);
}

[[gnu::always_inline]] inline LaneMask Warp::active_of(const Step& step, LaneMask lanes) const {
  if (!step.guard) return lanes;
  return lanes & as_read_by(step.instruction.guard, step.guard_was_probed ? probed_ : holds(*step.guard));
}

[[gnu::always_inline]] inline void Warp::branch(const Step& step, Group& group, LaneMask active) {
  const std::uint32_t target = step.instruction.target;
  const Group taken{target, target < group.position ? loop(step, active) : active};
  group.lanes &= ~active;
  if (group.lanes == 0) {
    group = taken;
  } else {
    schedule(taken);
  }
}

[[gnu::always_inline]] inline void Warp::take(const Step& step, Group& group, LaneMask active) {
  const Instruction& instruction = step.instruction;
  switch (instruction.role) {
    case Role::compute: return compute(step, active);
    case Role::access: return access(step, active);
    case Role::branch: return branch(step, group, active);
    case Role::barrier: wait_at_barrier(step, {group.position, active}); break;
    case Role::collective: park(step, {group.position, active}); break;
    case Role::trap: stop(active, instruction.target, instruction.line); break;
    case Role::exit: retire(active); break;
    case Role::active_mask: return for_each_lane(active, [&](int lane) { registers_[step.slots[0]][lane] = active; });
    case Role::print: return for_each_lane(active, [&](int lane) { print(step, lane); });
    case Role::probe_variable: return recorder_.variable(instruction, active, registers_[step.slots[0]]);
    case Role::probe_comparison:
      return recorder_.comparison(instruction, active, holds(step.slots[0]), registers_[step.slots[1]],
                                  registers_[step.slots[2]]);
    case Role::probe_condition:
      probed_ = holds(step.slots[0]);
      return recorder_.condition(instruction, active, as_read_by(instruction.operands[0], probed_));
    case Role::probe_real:
    case Role::argument:
    case Role::hint:
    case Role::fence: return;
  }
  group.lanes &= ~active;
}

// A lane that has ended no longer needs its registers, so they may be overwritten.
[[gnu::always_inline]] inline void Warp::compute_plainly(const PlainRun& run, LaneMask lanes) {
  Lanes* const all = registers_.data();
  const bool takes_all = lanes == live_;
  for (const PlainStep& step : std::span(run_.decoded.plain_steps).subspan(run.begin, run.end - run.begin)) {
    if (step.vector_compute != nullptr && (takes_all || step.is_temporary)) [[likely]] {
      step.vector_compute(all[step.slots[0]], all[step.slots[1]], all[step.slots[2]], all[step.slots[3]]);
    } else {
      compute(run_.decoded.steps[step.position], lanes);
    }
  }
  recorder_.count_flops(run.flops, lanes);
}

template <class MaybeStepObserver>
bool Warp::run(Group group, MaybeStepObserver step_observer) {
  constexpr bool followed = !std::is_null_pointer_v<MaybeStepObserver>;
  const Step* const steps = run_.decoded.steps.data();
  const bool is_brief = !followed && !recorder_.detailed();
  WarpWatch* const watch = watch_.get();
  while (group.lanes != 0 && (ready_.empty() || group.position < ready_.back().position)) {
    const Step& step = steps[group.position];
    if constexpr (followed) {
      if (!step_observer->admits(step, group.lanes)) {
        schedule(group);
        return false;
      }
    }
    if (is_brief && step.plain.next != 0 && (watch == nullptr || !watch->has_unset_registers())) {
      compute_plainly(step.plain, group.lanes);
      group.position = step.plain.next;
      continue;
    }
    ++group.position;
    if (is_brief && step.only_for_detail) continue;
    const Instruction& instruction = step.instruction;
    const LaneMask active = active_of(step, group.lanes);
    if (watch != nullptr && watch->minds(step, active)) watch->before(step, group.position - 1, group.lanes, active);
    if (active == 0) continue;
    recorder_.count_flops(instruction.flops, active);
    if constexpr (followed) {
      if (tell(*step_observer, step, group.position, active)) continue;
    }
    take(step, group, active);
  }
  schedule(group);
  return true;
}

bool Warp::tell(StepObserver& step_observer, const Step& step, std::uint32_t next, LaneMask active) {
  const Instruction& instruction = step.instruction;
  switch (instruction.role) {
    case Role::access: {
      const Lanes addresses = registers_[step.slots[1]];
      access(step, active);
      step_observer.accessed(step, active, addresses);
      return true;
    }
    case Role::probe_variable:
    case Role::probe_real: step_observer.assigned(step, active, registers_[step.slots[0]]); return true;
    case Role::probe_condition:
      step_observer.chose(step, active, as_read_by(instruction.operands[0], holds(step.slots[0])));
      return true;
    case Role::probe_comparison: return true;
    default:
      if (instruction.role == Role::branch && instruction.target < next) step_observer.looped();
      return false;
  }
}

void Warp::access(const Step& step, LaneMask active) {
  if (run_.spins && step.access != record::Access::read) {
    // An exchange, or an addition of 0, may be the spin's own way to look.
    const int lane = std::countr_zero(active);
    const Instruction& instruction = step.instruction;
    const bool looks =
        step.access == record::Access::atomic && (instruction.has("cas") || instruction.has("exch") ||
                                                  widened(registers_[step.slots[2]][lane], instruction.type) == 0);
    const record::Space space = memory_[record::region_of(registers_[step.slots[1]][lane])].space;
    progressed_ = progressed_ || (!looks && space != record::Space::local);
  }
  Footprint* footprint = &footprints_[step.footprint];
  if (run_.pace != Pace::tuned || !footprint->follow(step, active, registers_[step.slots[1]], memory_, run_.vectors))
    footprint = nullptr;
  if (watch_) watch_->access(step, active, footprint);
  step.perform({step, active, registers_, memory_, recorder_, run_.vectors, footprint});
}

void Warp::compute(const Step& step, LaneMask active) {
  const auto [result, a, b, c, d, unused] = step.slots;
  if (step.divides_integers) {
    for_each_lane(active & ~run_.vectors.reaches(registers_[b], step.instruction.type, 1),
                  [&](int lane) { recorder_.fault(lane, record::division_by_zero, step.instruction.line); });
  }
  const std::array<const Lanes*, 4> sources = {&registers_[a], &registers_[b], &registers_[c], &registers_[d]};
  const auto compute_into = [&](Lanes& lanes, int width) {
    if (step.vector_compute != nullptr) return step.vector_compute(lanes, *sources[0], *sources[1], *sources[2]);
    const Computation work{step.instruction, lanes, sources, width};
    return step.modes ? compute_with(*step.modes, step.compute, work) : step.compute(work);
  };
  if (active == live_) return compute_into(registers_[result], width_);
  Lanes all;
  compute_into(all, record::warp_size - std::countl_zero(active));
  run_.vectors.blend(registers_[result], all, active);
}

LaneMask Warp::count_turn(LaneMask lanes) {
  const Count limit = run_.launch.max_steps;
  if (lanes == stepping_ && most_steps_ + common_steps_ < limit) {
    ++common_steps_;
    return 0;
  }
  for_each_lane(stepping_, [&](int lane) { steps_[lane] += common_steps_; });
  LaneMask over = 0;
  for_each_lane(lanes, [&](int lane) { over |= ++steps_[lane] > limit ? lane_bit(lane) : 0; });
  stepping_ = lanes;
  common_steps_ = 0;
  most_steps_ = std::ranges::max(steps_);
  return over;
}

LaneMask Warp::loop(const Step& step, LaneMask lanes) {
  if (run_.stop.stop_requested()) throw Cancelled();
  const Instruction& branch = step.instruction;
  if (branch.loop == Loop::bounded && run_.launch.trusts_bounded_loops && !recorder_.has_faulted()) {
    if (most_steps_ + common_steps_ > 0) {
      count_turn(0);
      for_each_lane(lanes, [&](int lane) { steps_[lane] = 0; });
      most_steps_ = std::ranges::max(steps_);
    }
  } else if (const LaneMask over = branch.loop == Loop::recursion ? 0 : count_turn(lanes); over != 0) {
    stop(over, record::step_limit, branch.line);
  }
  lanes &= live_;
  if (++turns_ < step.instruction.turns_before_yield() || lanes == 0) return lanes;
  turns_ = 0;
  if (run_.progress != nullptr) run_.progress->note_loop(branch.line);
  yielded_.push_back({branch.target, lanes, branch.line});
  progressed_ = progressed_ || branch.loop != Loop::spin;
  return 0;
}

void Warp::stop(LaneMask lanes, record::FaultSlot slot, int line) {
  recorder_.flag(lanes, record::printed);
  for_each_lane(lanes, [&](int lane) { recorder_.fault(lane, slot, line); });
  retire(lanes);
}

void Warp::wait_at_barrier(const Step& step, Group group) {
  recorder_.barrier(group.lanes, step.instruction.line);
  if (!step.instruction.operands.empty()) votes_ += std::popcount(group.lanes & holds(step.slots[1]));
  at_barrier_.push_back(group);
}

void Warp::park(const Step& step, Group group) {
  for_each_lane(group.lanes, [&](int lane) {
    parked_.park(lane, group.position - 1,
                 {step.instruction.target, from_bits<LaneMask>(registers_[step.slots[2]][lane])});
  });
  resume_complete_parties();
}

void Warp::resume_complete_parties() {
  for (LaneMask party = 0; (party = parked_.take_complete(live_)) != 0;) resume(party);
}

void Warp::resume(LaneMask party) {
  const auto step_of = [&](int lane) -> const Step& { return run_.decoded.steps[parked_.position_of(lane)]; };
  for_each_lane(party, [&](int lane) { schedule({parked_.position_of(lane) + 1, lane_bit(lane)}); });
  const Step& any = step_of(std::countr_zero(party));
  if (watch_) tell_of_meeting(party);
  if (any.collective == nullptr) return;
  // A ballot's type is that of its result.
  const NumberType type{.bits = any.instruction.opcode == "vote" ? 1 : any.instruction.type.bits};
  Lanes values{};
  for_each_lane(party, [&](int lane) { values[lane] = widened(registers_[step_of(lane).slots[3]][lane], type); });
  for_each_lane(party, [&](int lane) {
    const auto [result, predicate, mask, a, b, c] = step_of(lane).slots;
    const Answer answer = any.collective({party, values, lane, from_bits<std::uint32_t>(registers_[b][lane]),
                                          from_bits<std::uint32_t>(registers_[c][lane])});
    registers_[result][lane] = answer.value;
    registers_[predicate][lane] = to_bits(answer.predicate);
  });
}

void Warp::tell_of_meeting(LaneMask party) {
  std::array<const Step*, record::warp_size> steps{};
  for_each_lane(party, [&](int lane) { steps[lane] = &run_.decoded.steps[parked_.position_of(lane)]; });
  const int first = std::countr_zero(party);
  watch_->meet(party, from_bits<LaneMask>(registers_[steps[first]->slots[2]][first]) & live_ & ~party, steps);
}

void Warp::print(const Step& step, int lane) {
  const Count in_block = recorder_.warp_start() - recorder_.block_start() + lane;
  const auto memory = [&](std::uint64_t address) { return memory_.peek(address, in_block); };
  std::array<char, record::most_message_bytes> message;
  record::MessageWriter writer(memory, message.data(), record::most_message_bytes);
  registers_[step.slots[0]][lane] = writer.write(registers_[step.slots[1]][lane], registers_[step.slots[2]][lane]);
  if (writer.strayed()) recorder_.fault(lane, record::bad_pointer, step.instruction.line);
  recorder_.print(lane, step.instruction.line, std::string_view(message.data(), writer.bytes()));
}

void Warp::retire(LaneMask lanes) {
  live_ &= ~lanes;
  progressed_ = true;
  if (watch_) watch_->retire(lanes);
  if (!parked_.empty()) resume_complete_parties();
}

}  // namespace gridscope::cpu
