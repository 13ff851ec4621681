#pragma once

#include <chrono>
#include <unordered_map>
#include <unordered_set>

#include "app/analysis/order/history.hpp"
#include "app/engine/cpu/observer.hpp"

namespace gridscope {

/// Follows one worker's blocks through a run, for races, uninitialised reads and barriers that part a block. Of global
/// memory it follows only the elements that the trace shows to be contested.
class Watcher final : public cpu::Observer {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  struct OutOfTime : std::exception {};

  Watcher(const Trace& trace, Deadline deadline);

  void begin_block(Count block) override;
  void access(const cpu::ObservedAccess& access) override;
  void barrier(std::span<const cpu::BarrierWait> waits) override;
  void warp_sync(Count first_thread, cpu::LaneMask lanes) override { clock_.sync_warp(first_thread, lanes); }
  void end_block() override;

  /// All but the counts of racy elements.
  const RaceCheck& seen() const { return seen_; }
  const std::unordered_set<Count>& racy_elements(std::size_t array) const { return arrays_[array].racy; }

 private:
  struct SharedGrain {
    AccessHistory history;
    /// The last block that gave it a value.
    Count initialised_in = -1;
    /// This interval's reads of it while it had none. Another thread's write in the interval excuses them.
    std::vector<ThreadAccess> early_reads;
  };
  struct Followed {
    std::vector<SharedGrain> shared;
    std::vector<Count> read_early;
    /// By the number in the block, whether the thread has been counted.
    std::vector<bool> counted;
    /// Global grains that only this block touches, and those that several do.
    std::unordered_map<Count, AccessHistory> own;
    std::unordered_map<Count, AccessHistory> common;
    std::unordered_set<Count> racy;
  };

  AccessHistory* global_history(std::size_t array, Count grain);
  void note_initialising(Followed& followed, Count grain, const ThreadAccess& deed) const;
  void end_interval();
  Count element_of(std::size_t array, Count grain) const;

  const Trace& trace_;
  const Launch& launch_;
  Deadline deadline_;
  /// Memory is followed in grains of this many bytes, which no access is narrower than.
  int grain_;
  std::array<std::size_t, record::region_count> array_in_{};
  BlockClock clock_;
  Count block_ = 0;
  bool block_split_ = false;
  std::uint32_t accesses_ = 0;
  std::vector<Followed> arrays_;
  RaceCheck seen_;
};

}  // namespace gridscope
