#pragma once

#include <stop_token>
#include <vector>

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/footprint.hpp"
#include "app/engine/cpu/memory.hpp"
#include "app/engine/cpu/parked_lanes.hpp"
#include "app/engine/cpu/warp_recorder.hpp"
#include "app/engine/cpu/watch/warp_watch.hpp"

namespace gridscope::cpu {

/// All warps of one run share this context.
struct RunContext {
  RunContext(const Program& program, const Launch& launched, std::stop_token stop_token, Pace chosen_pace);

  const Code& code;
  const Launch& launch;
  std::size_t conditions;
  Pace pace;
  Decoded decoded;
  /// This holds threadIdx for each warp of a block.
  std::vector<std::array<Lanes, axes>> thread_idx;
  std::stop_token stop;
  /// The progress may be null.
  Progress* progress = nullptr;
  bool spins = code.spins();
  const Vectors& vectors = cpu::vectors();
};

/// Follows a warp that is taken through the source a statement at a time.
class StepObserver {
 public:
  virtual ~StepObserver() = default;
  /// Returns whether the step is still part of the current statement. If so, these lanes now take it.
  virtual bool admits(const Step& step, LaneMask lanes) = 0;
  /// A variable has been given these values.
  virtual void assigned(const Step& step, LaneMask active, const Lanes& values) = 0;
  virtual void chose(const Step& step, LaneMask active, LaneMask holds) = 0;
  /// An access has been made. `addresses` is the address register as it was before.
  virtual void accessed(const Step& step, LaneMask active, const Lanes& addresses) = 0;
  /// Some lanes have gone back to the start of a loop.
  virtual void looped() = 0;
};

/// Executes one warp at a time. Lanes that have branched apart form groups, and the group furthest behind runs first,
/// so that they join wherever they can. A group that has looped for long yields to the others. Lanes at a collective
/// instruction wait for the live lanes of their mask, and go on without them once no lane of the warp can run.
class Warp {
 public:
  /// `watch` is null unless the run is watched.
  Warp(const RunContext& run, const WorkerMemory& memory, std::span<Footprint> footprints, WarpRecorder recorder,
       BlockWatch* watch);

  void start(const WarpPlace& place);
  /// Runs until each lane has ended, has yielded, or waits for others.
  void advance();
  /// Returns the position of the lanes that would run next, or nothing if all have ended, have yielded or wait.
  std::optional<std::uint32_t> next_position() const;
  /// Works like `advance`, but stops when `step_observer` refuses a step, and leaves out lanes that have yielded.
  void advance_while(StepObserver& step_observer);
  void end_yielding();
  const Lanes& values_in(RegisterIndex slot) const { return registers_[slot]; }
  bool ended() const { return live_ == 0; }
  /// A warp that has yielded has more to do before the block can pass a barrier.
  bool yielded() const { return !yielded_.empty(); }

  /// Returns whether the last `advance` did anything but spin.
  bool progressed() const { return progressed_; }
  /// Ends the lanes that spin, as if they had come to the step limit.
  void give_up();
  /// Returns how many of the lanes at a barrier brought a predicate that holds.
  int barrier_votes() const { return votes_; }
  /// Lets the lanes at a barrier go on at the next `advance`. `votes` is the sum over the block.
  void pass_barrier(Count votes);
  /// Adds the lanes that wait at a barrier to `waits`, which is ordered by position.
  void list_waits(std::vector<BarrierWait>& waits) const;

 private:
  struct Group {
    std::uint32_t position;
    LaneMask lanes;
    /// A group that has yielded in a spin has the line of its loop.
    int spin_line = 0;
  };

  /// Returns false if `step_observer`, which is null or a pointer, has refused a step.
  template <class MaybeStepObserver>
  bool run(Group group, MaybeStepObserver step_observer);
  template <class MaybeStepObserver>
  void run_ready(MaybeStepObserver step_observer);
  /// Tells `step_observer` of a step. `next` is the position after it. Returns whether the step is now complete.
  bool tell(StepObserver& step_observer, const Step& step, std::uint32_t next, LaneMask active);
  void schedule(Group group);
  /// Returns the lanes for which the predicate is true.
  LaneMask holds(RegisterIndex predicate) const;
  /// Returns those of the lanes that the step's guard lets through.
  LaneMask active_of(const Step& step, LaneMask lanes) const;
  void compute(const Step& step, LaneMask active);
  void access(const Step& step, LaneMask active);
  void compute_plainly(const PlainRun& run, LaneMask lanes);
  /// Takes a step for the active ones of the group's lanes. The group is left with those that go on together.
  void take(const Step& step, Group& group, LaneMask active);
  void branch(const Step& step, Group& group, LaneMask active);
  /// Returns those of `lanes` that this turn of a loop takes past the step limit.
  LaneMask count_turn(LaneMask lanes);
  /// Counts a turn of a loop, and returns the lanes that go on with it now.
  LaneMask loop(const Step& step, LaneMask lanes);
  /// Ends the lanes with a fault.
  void stop(LaneMask lanes, record::FaultSlot slot, int line);
  void wait_at_barrier(const Step& step, Group group);
  void park(const Step& step, Group group);
  void resume_complete_parties();
  /// Gives these parked lanes their results, and lets them go on.
  void resume(LaneMask party);
  void tell_of_meeting(LaneMask party);
  void print(const Step& step, int lane);
  void retire(LaneMask lanes);

  const RunContext& run_;
  const WorkerMemory& memory_;
  std::span<Footprint> footprints_;
  WarpRecorder recorder_;
  std::vector<Lanes> registers_;
  std::unique_ptr<WarpWatch> watch_;
  int width_ = 0;
  /// A lane's number of turns of loops is its entry here, plus `common_steps_` if the lane is one of `stepping_`.
  std::array<Count, record::warp_size> steps_{};
  LaneMask stepping_ = 0;
  Count common_steps_ = 0;
  /// No entry of `steps_` is higher.
  Count most_steps_ = 0;
  /// These groups are ordered by falling position.
  std::vector<Group> ready_;
  std::vector<Group> at_barrier_;
  std::vector<Group> yielded_;
  ParkedLanes parked_;
  LaneMask live_ = 0;
  /// The predicate of the last condition's probe was true for these lanes.
  LaneMask probed_ = 0;
  int votes_ = 0;
  bool progressed_ = false;
  /// This counts the turns of loops since a group last yielded.
  int turns_ = 0;
};

}  // namespace gridscope::cpu
