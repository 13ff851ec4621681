#pragma once

#include "app/analysis/order/releases.hpp"
#include "app/engine/cpu/lanes.hpp"
#include "app/program/code.hpp"

namespace gridscope {

/// Follows a running block through its barriers, `__syncwarp` calls, fences and atomics, and says what happens before
/// what.
class BlockClock {
 public:
  BlockClock(const Code& code, Count block_size, Releases& releases);

  void begin(Count block);
  void pass_barrier();
  void sync_warp(Count first_thread, cpu::LaneMask lanes);
  /// One lane often waits for its warp, and then tells the others by a shuffle, as cooperative groups do.
  void share_acquired(Count first_thread, cpu::LaneMask lanes);
  /// The instruction is a fence, or an access that releases.
  void fence(const Instruction& instruction, Count thread);
  /// The thread has made an atomic or volatile access.
  void communicate(const Instruction& instruction, Count thread, std::uint64_t address, record::Space space);

  /// Without fences, nothing orders two blocks.
  bool has_fences() const { return !threads_.empty(); }
  BlockTime now() const { return now_; }
  /// Returns the last time that the thread's release to the device covers, or the present one if it has none.
  BlockTime time_before_release(Count thread) const;
  bool is_in_block(Count thread) const { return thread >= start_ && thread < start_ + size_; }
  bool is_before_barrier(BlockTime time) const { return time < barrier_time_; }
  /// Returns whether what `other` did at that time happens before whatever `thread`, of this block, does now.
  bool orders(Count other, BlockTime time, Count thread) const {
    if (other == thread || (is_in_block(other) && is_before_barrier(time))) return true;
    if (is_in_block(other) && !are_apart(other, thread) && known_[thread - start_][lane_of(other)] > time) return true;
    return has_fences() && has_acquired(other, time, thread);
  }
  /// Returns whether no `__syncwarp` can order these two threads of the block.
  bool are_apart(Count a, Count b) const {
    return known_.empty() ? a != b : (a - start_) / record::warp_size != (b - start_) / record::warp_size;
  }

 private:
  struct ThreadState {
    Acquired acquired;
    /// A relaxed read acquires only at the next fence.
    Acquired pending;
    /// The thread's last fences for its block and for the device would release this.
    Release to_block;
    Release to_device;
  };

  Count lane_of(Count thread) const { return (thread - start_) % record::warp_size; }
  bool has_acquired(Count other, BlockTime time, Count thread) const;

  Count size_;
  Releases& releases_;
  Count start_ = 0;
  BlockTime now_ = 0;
  BlockTime barrier_time_ = 0;
  /// For each thread, this has the time up to which it knows each lane of its warp. It is empty without `__syncwarp`.
  std::vector<std::array<BlockTime, record::warp_size>> known_;
  std::vector<ThreadState> threads_;
  /// A barrier shares with the whole block what its threads have acquired, and the fences that they have made.
  ThreadState common_;
  bool has_fenced_block_ = false;
  bool has_fenced_device_ = false;
};

}  // namespace gridscope
