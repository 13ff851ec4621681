// These types keep the earlier accesses to a piece of memory that a new access could race with.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/analysis/order/race_check.hpp"

namespace gridscope {

struct PastAccess {
  ThreadAccess by;
  /// This counts the `__syncwarp` calls that the thread had passed.
  std::uint32_t clock = 0;
  /// This is the value that a plain write stored. It is empty if the thread stored different values in turn.
  std::optional<std::uint64_t> value;
};

/// The clock follows a block through its barriers. An interval is the time between two barriers.
class BlockClock {
 public:
  BlockClock(Count block_size, bool has_warp_sync);

  void begin_block(Count block);
  void pass_barrier() { ++interval_; }
  void sync_warp(Count first_thread, std::uint32_t lanes);

  /// The intervals' numbers go on from block to block.
  Count interval() const { return interval_; }
  Count in_block(Count thread) const { return thread - start_; }
  bool is_in_block(Count thread) const { return thread >= start_ && thread < start_ + size_; }
  std::uint32_t clock_of(Count thread) const { return known_.empty() ? 0 : knows(thread, thread); }
  /// Returns whether `earlier` happens before whatever `thread` does now. Both threads must be in this block and
  /// interval.
  bool orders(const PastAccess& earlier, Count thread) const;
  /// Returns whether only a barrier can order the two threads.
  bool are_apart(Count a, Count b) const;

 private:
  std::uint32_t knows(Count thread, Count other) const {
    return known_[in_block(thread)][in_block(other) % record::warp_size];
  }

  Count size_;
  Count start_ = 0;
  Count interval_ = 0;
  /// Each thread has a vector clock over the lanes of its warp. There are none if the kernel has no `__syncwarp`.
  std::vector<std::array<std::uint32_t, record::warp_size>> known_;
};

class AccessHistory {
 public:
  /// Notes the access, and returns an earlier one that it races with: a harmful one if there is any.
  std::optional<PastAccess> add(const PastAccess& current, const BlockClock& clock, record::Space space);
  bool writes_collide() const { return writes_collide_; }

 private:
  struct OfOneKind {
    /// This access is from the first block to make one of the kind. Nothing orders it against another block's.
    std::optional<PastAccess> first;
    /// These are some of this interval's accesses. An access that races with a dropped one also races with one of
    /// these.
    std::vector<PastAccess> recent;
  };

  void keep(PastAccess current, const BlockClock& clock, record::Space space);

  /// The kinds are reads, atomics and writes, in that order.
  std::array<OfOneKind, 3> kinds_;
  Count interval_ = 0;
  bool writes_collide_ = false;
};

bool is_harmful(const PastAccess& a, const PastAccess& b);

}  // namespace gridscope
