#pragma once

// The CPU engine tells an observer in which order things happen.

#include <cstdint>
#include <span>

#include "app/base/dim3.hpp"
#include "app/engine/cpu/lanes.hpp"
#include "kernels/record/record.hpp"

namespace gridscope::cpu {

struct ObservedAccess {
  /// This is the thread's number in the launch.
  Count thread;
  record::Region region;
  Count offset;
  int bytes;
  record::Access kind;
  int line;
  /// The low `bytes` bytes hold what a plain write stores. All other bits are zero.
  std::uint64_t value;
};

/// A wait stands for the threads of a block that wait at one barrier.
struct BarrierWait {
  /// This is the position of the barrier's instruction. It tells barriers apart, even on one line.
  std::uint32_t position;
  int line;
  /// This is the lowest of the threads, by its number in the launch.
  Count first_thread;
};

/// An observer follows one block at a time, and is called from one thread at a time.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void begin_block(Count block) = 0;
  /// The observer gets only the global and shared accesses that are performed, in the order in which they are.
  virtual void access(const ObservedAccess& access) = 0;
  /// The block's threads are let through. There is an entry for each barrier that any waits at, ordered by position.
  virtual void barrier(std::span<const BarrierWait> waits) = 0;
  /// These lanes have met at a `__syncwarp`.
  virtual void warp_sync(Count first_thread_of_warp, LaneMask lanes) = 0;
  virtual void end_block() = 0;
};

}  // namespace gridscope::cpu
