#pragma once

#include <stop_token>
#include <vector>

#include "app/engine/cpu/decode.hpp"
#include "app/engine/cpu/memory.hpp"
#include "app/engine/cpu/observer.hpp"
#include "app/engine/cpu/warp_recorder.hpp"

namespace gridscope::cpu {

/// What all warps of one run have in common.
struct RunContext {
  const Code& code;
  const Launch& launch;
  std::size_t conditions;
  Decoded decoded;
  /// threadIdx for each warp of a block.
  std::vector<std::array<Lanes, axes>> thread_idx;
  std::stop_token stop;
};

/// Executes one warp at a time. Lanes that have branched apart form groups, and the group furthest behind runs first,
/// so that they join wherever they can.
class Warp {
 public:
  /// `observer` may be null.
  Warp(const RunContext& run, const WorkerMemory& memory, WarpRecorder recorder, Observer* observer);

  void start(const WarpPlace& place);
  /// Runs until each lane has ended or waits at a barrier. Returns whether any waits; the next call lets those pass.
  bool advance();
  /// Adds the lanes that wait at a barrier to `waits`, which goes by position.
  void list_waits(std::vector<BarrierWait>& waits) const;

 private:
  struct Group {
    std::uint32_t position;
    LaneMask lanes;
  };

  void run(Group group);
  void schedule(Group group);
  LaneMask holds(Slot predicate, bool negated) const;
  void compute(const Step& step, LaneMask active);
  /// Counts a turn of a loop, and returns the lanes that may go on.
  LaneMask loop(const Step& step, LaneMask lanes);

  const RunContext& run_;
  const WorkerMemory& memory_;
  WarpRecorder recorder_;
  Observer* observer_;
  std::vector<Lanes> registers_;
  int width_ = 0;
  std::array<Count, record::warp_size> steps_{};
  /// By falling position.
  std::vector<Group> ready_;
  std::vector<Group> waiting_;
};

}  // namespace gridscope::cpu
