// Which earlier accesses to a piece of memory a new one could race with.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/analysis/order/race_check.hpp"

namespace gridscope {

struct PastAccess {
  ThreadAccess deed;
  /// How often the thread had passed a `__syncwarp`.
  std::uint32_t clock = 0;
  /// What a plain write stored, unless the thread stored different values in turn.
  std::optional<std::uint64_t> value;
};

/// Where a block is among its barriers.
class BlockClock {
 public:
  BlockClock(Count block_size, bool has_warp_sync);

  void begin_block(Count block);
  void pass_barrier() { ++interval_; }
  void sync_warp(Count first_thread, std::uint32_t lanes);

  /// Counts on from block to block.
  Count interval() const { return interval_; }
  Count in_block(Count thread) const { return thread - start_; }
  bool is_in_block(Count thread) const { return thread >= start_ && thread < start_ + size_; }
  std::uint32_t clock_of(Count thread) const { return known_.empty() ? 0 : knows(thread, thread); }
  /// For two of the block's threads in one interval: whether `earlier` happens before whatever `thread` does now.
  bool orders(const PastAccess& earlier, Count thread) const;
  /// Whether nothing but a barrier can order the two.
  bool are_apart(Count a, Count b) const;

 private:
  std::uint32_t knows(Count thread, Count other) const {
    return known_[in_block(thread)][in_block(other) % record::warp_size];
  }

  Count size_;
  Count start_ = 0;
  Count interval_ = 0;
  /// For each thread, a vector clock over the lanes of its warp. Empty for a kernel with no `__syncwarp`.
  std::vector<std::array<std::uint32_t, record::warp_size>> known_;
};

class AccessHistory {
 public:
  /// Notes the visit, and returns an earlier one that it races with: a harmful one if there is any. `across_blocks`
  /// is false for memory that each block has its own of.
  std::optional<PastAccess> add(const PastAccess& visit, const BlockClock& clock, bool across_blocks);
  bool writes_collide() const { return writes_collide_; }

 private:
  struct OfOneKind {
    /// From the first block to make such an access, which nothing orders against any other.
    std::optional<PastAccess> first;
    /// Enough of this interval's that any access which races with one that was dropped races with one of these.
    std::vector<PastAccess> recent;
  };

  void keep(PastAccess visit, const BlockClock& clock, bool across_blocks);

  /// Reads, atomics, writes.
  std::array<OfOneKind, 3> kinds_;
  Count interval_ = 0;
  bool writes_collide_ = false;
};

bool is_harmful(const PastAccess& a, const PastAccess& b);

}  // namespace gridscope
