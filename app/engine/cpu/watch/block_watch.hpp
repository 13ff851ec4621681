#pragma once

#include "app/engine/cpu/memory.hpp"
#include "app/engine/cpu/watch/memory_shadow.hpp"
#include "app/engine/cpu/watch/observer.hpp"

namespace gridscope::cpu {

/// A wait stands for the threads of a block that wait at one barrier.
struct BarrierWait {
  /// This is the position of the barrier's step. It tells barriers apart, even on one line.
  std::uint32_t position;
  int line;
  /// This is the lowest of the threads, by its number in the launch.
  Count first_thread;
};

/// In a watched run, the warps of a running block share this.
class BlockWatch {
 public:
  BlockWatch(const Launch& launch, const WorkerMemory& memory, LaunchShadow& launch_shadow, Observer& observer,
             WatchRecord& found);

  void begin(Count block);
  /// There is an entry for each barrier that any thread waits at, ordered by position.
  void barrier(std::span<const BarrierWait> waits);
  /// The thread has jumped over these steps and done more work, and has now ended.
  void note_skip(const Range& positions, Count thread) { skips_.emplace_back(positions, thread); }

  BlockObserver& observer() const { return *observer_; }
  WatchRecord& found() const { return found_; }
  LaunchShadow& launch_shadow() const { return launch_shadow_; }
  /// Returns null for memory that is always set.
  ArrayShadow* shadow_of(record::Region region) const { return by_region_[region]; }

 private:
  LaunchShadow& launch_shadow_;
  std::unique_ptr<BlockObserver> observer_;
  WatchRecord& found_;
  std::deque<ArrayShadow> own_;
  std::array<ArrayShadow*, record::region_count> by_region_{};
  std::vector<std::pair<Range, Count>> skips_;
  bool is_split_ = false;
};

}  // namespace gridscope::cpu
