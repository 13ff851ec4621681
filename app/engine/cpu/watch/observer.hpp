#pragma once

// The CPU engine tells an observer in which order things happen.

#include <memory>

#include "app/engine/cpu/lanes.hpp"
#include "app/program/code.hpp"

namespace gridscope::cpu {

/// Some lanes of a warp are about to access one array, in the order of their numbers. All of them stay inside it.
struct ObservedAccess {
  const Instruction& instruction;
  record::Access kind;
  /// This is the number in the launch of the warp's first thread.
  Count first_thread;
  LaneMask lanes;
  record::Region region;
  /// A lane's offset in the array is its place here, plus the shift.
  const Lanes& places;
  Count shift;
  /// A write stores the low bits of these.
  const Lanes& values;
  /// Accesses of one instruction that have the same edition have the same places, unless the edition is 0.
  Count edition = 0;

  Count offset(int lane) const { return static_cast<Count>(places[lane] + shift); }
};

/// Follows one running block at a time.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  virtual void begin(Count block) = 0;
  /// The observer gets only global and shared accesses.
  virtual void access(const ObservedAccess& access) = 0;
  virtual void fence(const Instruction& instruction, Count first_thread, LaneMask lanes) = 0;
  /// These lanes have met at a `__syncwarp`.
  virtual void warp_sync(Count first_thread, LaneMask lanes) = 0;
  /// These lanes have met at a shuffle, a vote or a match.
  virtual void exchange(Count first_thread, LaneMask lanes) = 0;
  /// The block's threads are let through a barrier.
  virtual void barrier() = 0;
  virtual void end() = 0;
};

/// Follows one worker. A worker runs several blocks by turns if they wait for each other.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual std::unique_ptr<BlockObserver> new_block_observer() = 0;
};

}  // namespace gridscope::cpu
