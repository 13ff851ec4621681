#pragma once

// What the CPU engine tells the checks that need to know in which order things happen.

#include <cstdint>
#include <span>

#include "app/base/dim3.hpp"
#include "app/engine/cpu/lanes.hpp"
#include "kernels/record/record.hpp"

namespace gridscope::cpu {

struct ObservedAccess {
  /// Its number in the launch.
  Count thread;
  record::Region region;
  Count offset;
  int bytes;
  record::Access kind;
  int line;
  /// What a plain write stores, in the low `bytes` bytes. All else is zero.
  std::uint64_t value;
};

/// The threads of a block that wait at one barrier.
struct BarrierWait {
  /// Of the barrier's instruction. It tells barriers apart, even on one line.
  std::uint32_t position;
  int line;
  /// The lowest of them, by its number in the launch.
  Count first_thread;
};

/// Follows one block at a time, and is called from one thread at a time.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void begin_block(Count block) = 0;
  /// Only global and shared accesses that are performed, in that order.
  virtual void access(const ObservedAccess& access) = 0;
  /// The block's threads are let through. There is an entry for each barrier that any waits at, by position.
  virtual void barrier(std::span<const BarrierWait> waits) = 0;
  /// These lanes have met at a `__syncwarp`.
  virtual void warp_sync(Count first_thread_of_warp, LaneMask lanes) = 0;
  virtual void end_block() = 0;
};

}  // namespace gridscope::cpu
