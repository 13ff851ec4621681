#pragma once

#include <chrono>
#include <unordered_map>
#include <unordered_set>

#include "app/analysis/order/history.hpp"
#include "app/engine/cpu/observer.hpp"

namespace gridscope {

/// Follows one worker's blocks through a run, for races, uninitialised reads and barriers that part a block. Of global
/// memory it follows only the elements that the trace shows to be contested.
class RaceObserver final : public cpu::Observer {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  struct OutOfTime : std::exception {};

  RaceObserver(const Trace& trace, Deadline deadline);

  void begin_block(Count block) override;
  void access(const cpu::ObservedAccess& access) override;
  void barrier(std::span<const cpu::BarrierWait> waits) override;
  void warp_sync(Count first_thread, cpu::LaneMask lanes) override { clock_.sync_warp(first_thread, lanes); }
  void end_block() override;

  /// Returns everything except the counts of racy elements.
  const RaceCheck& seen() const { return seen_; }
  const std::unordered_set<Count>& racy_elements(std::size_t array) const { return arrays_[array].racy; }

 private:
  struct SharedGrain {
    AccessHistory history;
    /// This is the last block that gave the grain a value.
    Count initialised_in = -1;
    /// These reads came in this interval, while the grain had no value. Another thread's write in the interval excuses
    /// them.
    std::vector<ThreadAccess> early_reads;
  };
  struct ArrayState {
    std::vector<SharedGrain> shared;
    std::vector<Count> read_early;
    /// For each thread of the block, this says whether it has been counted as an uninitialised reader.
    std::vector<bool> counted;
    /// `own` has the global grains that only this block touches, and `common` has those that several blocks touch.
    std::unordered_map<Count, AccessHistory> own;
    std::unordered_map<Count, AccessHistory> common;
    std::unordered_set<Count> racy;
  };

  AccessHistory* global_history(std::size_t array, Count grain);
  void note_initialising(ArrayState& state, Count grain, const ThreadAccess& access) const;
  void end_interval();
  Count element_of(std::size_t array, Count grain) const;

  const Trace& trace_;
  const Launch& launch_;
  Deadline deadline_;
  /// Memory is followed in grains of this many bytes. No access is narrower.
  int grain_;
  std::array<std::size_t, record::region_count> array_in_{};
  BlockClock clock_;
  Count block_ = 0;
  bool block_split_ = false;
  std::uint32_t accesses_ = 0;
  std::vector<ArrayState> arrays_;
  RaceCheck seen_;
};

}  // namespace gridscope
