#pragma once

#include <list>

#include "app/engine/cpu/warp.hpp"

namespace gridscope::cpu {

/// A watched run gives each worker these.
struct WorkerWatch {
  LaunchShadow& shadow;
  Observer& observer;
  WatchRecord& found;
};

/// Runs blocks on one core, one after another. A block that only spins is set aside, and gets further turns while later
/// blocks run, as it would on a GPU.
class Worker {
 public:
  Worker(const RunContext& run, LaunchMemory& memory, SharedOutput& output, std::optional<WorkerWatch> watch);

  void run_block(Count block);
  /// Runs the blocks that have been set aside to their end.
  void finish();
  /// Returns how many blocks have ended since this was last asked.
  Count take_ended() { return std::exchange(ended_, 0); }
  Totals& totals() { return totals_; }

 private:
  /// A seat has what one running block needs.
  struct Seat {
    WorkerMemory memory;
    std::optional<BlockWatch> watch;
    std::vector<Warp> warps;
    /// This many of the warps belong to the block.
    std::size_t resident = 0;
    std::vector<BarrierWait> waits;
  };
  enum class Turn : std::uint8_t { ended, progressed, spun };

  void start(Seat& seat, Count block);
  /// Runs the block until it has ended, or does nothing but spin.
  Turn take_turn(Seat& seat);
  static void pass_barrier(Seat& seat);
  /// Gives each waiting block a turn. Returns whether any did more than spin.
  bool take_turns();
  /// Takes turns until at most this many blocks wait. Blocks that wait for ever come to the step limit.
  void wait_until(Count waiting);

  const RunContext& run_;
  LaunchMemory& memory_;
  SharedOutput& output_;
  std::optional<WorkerWatch> watch_;
  Totals totals_;
  std::vector<Footprint> footprints_;
  Count ended_ = 0;
  std::list<Seat> free_;
  std::list<Seat> waiting_;
};

}  // namespace gridscope::cpu
