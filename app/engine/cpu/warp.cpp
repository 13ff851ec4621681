#include "app/engine/cpu/warp.hpp"

#include <numeric>

#include "app/base/error.hpp"
#include "app/engine/cpu/access.hpp"

namespace gridscope::cpu {

Warp::Warp(const RunContext& run, const WorkerMemory& memory, WarpRecorder recorder, Observer* observer)
    : run_(run),
      memory_(memory),
      recorder_(std::move(recorder)),
      observer_(observer),
      registers_(run.decoded.initial.size()) {
  for (std::size_t slot = 0; slot < registers_.size(); ++slot) registers_[slot].fill(run.decoded.initial[slot]);
  const auto& special = run.decoded.special;
  for (int axis = 0; axis < axes; ++axis) {
    if (const auto slot = special[block_dim_register + axis]) registers_[*slot].fill(run.launch.block.size[axis]);
    if (const auto slot = special[grid_dim_register + axis]) registers_[*slot].fill(run.launch.grid.size[axis]);
  }
  if (const auto slot = special[lane_register]) std::iota(registers_[*slot].begin(), registers_[*slot].end(), 0);
}

void Warp::start(const WarpPlace& place) {
  const auto& special = run_.decoded.special;
  for (int axis = 0; axis < axes; ++axis) {
    if (const auto slot = special[thread_idx_register + axis]) registers_[*slot] = run_.thread_idx[place.warp][axis];
    if (const auto slot = special[block_idx_register + axis]) registers_[*slot].fill(place.block_idx[axis]);
  }
  width_ = place.width;
  steps_ = {};
  waiting_.push_back({0, first_lanes(width_)});
  recorder_.begin(place);
}

bool Warp::advance() {
  if (waiting_.empty()) return false;
  for (const Group& group : waiting_) schedule(group);
  waiting_.clear();
  while (!ready_.empty()) {
    const Group group = ready_.back();
    ready_.pop_back();
    run(group);
  }
  if (waiting_.empty()) recorder_.end();
  return !waiting_.empty();
}

void Warp::list_waits(std::vector<BarrierWait>& waits) const {
  for (const Group& group : waiting_) {
    const std::uint32_t position = group.position - 1;
    const Count first = recorder_.warp_start() + std::countr_zero(group.lanes);
    auto wait = std::ranges::lower_bound(waits, position, {}, &BarrierWait::position);
    if (wait == waits.end() || wait->position != position) {
      wait = waits.insert(wait, {position, run_.decoded.steps[position].instruction.line, 0, first});
    }
    wait->threads += std::popcount(group.lanes);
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

void Warp::run(Group group) {
  while (group.lanes != 0) {
    if (!ready_.empty() && group.position >= ready_.back().position) return schedule(group);
    const Step& step = run_.decoded.steps[group.position++];
    const Instruction& instruction = step.instruction;
    const LaneMask active = step.guard ? group.lanes & holds(*step.guard, instruction.guard.negated) : group.lanes;
    if (active == 0) continue;
    switch (instruction.role) {
      case Role::compute: compute(step, active); break;
      case Role::access:
        perform({step, run_.code.accesses[instruction.target].access, active, registers_, memory_, recorder_,
                 run_.launch.block_size(), observer_});
        break;
      case Role::branch: {
        const Group taken{instruction.target, instruction.target < group.position ? loop(step, active) : active};
        group.lanes &= ~active;
        if (group.lanes == 0) {
          group = taken;
        } else {
          schedule(taken);
        }
        break;
      }
      case Role::barrier:
        recorder_.barrier(active, instruction.line);
        waiting_.push_back({group.position, active});
        group.lanes &= ~active;
        break;
      case Role::trap:
        for_each_lane(active, [&](int lane) { recorder_.fault(lane, record::trapped, instruction.line); });
        [[fallthrough]];
      case Role::exit: group.lanes &= ~active; break;
      case Role::probe_variable: recorder_.variable(instruction, active, registers_[step.slots[0]]); break;
      case Role::probe_comparison:
        if (!recorder_.detailed()) break;
        recorder_.comparison(instruction, active, holds(step.slots[0], false), registers_[step.slots[1]],
                             registers_[step.slots[2]]);
        break;
      case Role::probe_condition:
        recorder_.condition(instruction, active, holds(step.slots[0], instruction.operands[0].negated));
        break;
      case Role::argument:
      case Role::fence: break;
    }
  }
}

LaneMask Warp::holds(Slot predicate, bool negated) const {
  const Lanes& values = registers_[predicate];
  LaneMask mask = 0;
  for (int lane = width_ - 1; lane >= 0; --lane) mask = mask << 1 | static_cast<LaneMask>(values[lane] & 1);
  return negated ? ~mask : mask;
}

void Warp::compute(const Step& step, LaneMask active) {
  const auto [result, a, b, c, d] = step.slots;
  if (step.divides_integers) {
    for_each_lane(active, [&](int lane) {
      if (widened(registers_[b][lane], step.instruction.type) != 0) return;
      recorder_.fault(lane, record::division_by_zero, step.instruction.line);
    });
  }
  const std::array<const Lanes*, 4> sources = {&registers_[a], &registers_[b], &registers_[c], &registers_[d]};
  if (active == first_lanes(width_)) return step.compute({step.instruction, registers_[result], sources, width_});
  Lanes all;
  step.compute({step.instruction, all, sources, record::warp_size - std::countl_zero(active)});
  for_each_lane(active, [&](int lane) { registers_[result][lane] = all[lane]; });
}

LaneMask Warp::loop(const Step& step, LaneMask lanes) {
  if (run_.stop.stop_requested()) throw Cancelled();
  for_each_lane(lanes, [&](int lane) {
    if (++steps_[lane] <= run_.launch.max_steps) return;
    recorder_.fault(lane, record::step_limit, step.instruction.line);
    lanes &= ~(LaneMask{1} << lane);
  });
  return lanes;
}

}  // namespace gridscope::cpu
