#pragma once

// gridscope finishes each piece of work before its call returns, and a GPU does not. These types keep track of what a
// GPU might still be doing, and of the order that streams, events and waits promise.

#include <deque>

#include "app/host/device/allocations.hpp"

namespace gridscope {

using Stream = runtime::Word;
inline constexpr Stream default_stream = 0;

/// For each stream, this has the number of its last work that is known to be done. All work is numbered from 1.
using StreamClock = std::map<Stream, Count>;

/// This is what some work does to one allocation. No byte is in two of the sets.
struct MemoryUse {
  Allocation* allocation;
  Ranges loaded;
  /// Only atomics write these bytes.
  Ranges updated;
  Ranges stored;
  /// This is false if the work stores only what was there already.
  bool changes = true;
  /// The kernel has atomics or fences for the whole system, so it means to work beside the host.
  bool expects_host = false;
};

struct DeviceWork {
  /// The name is that of the kernel, or of the call.
  std::string name;
  Site site;
  Stream stream = default_stream;
};

/// Some work may still be running when other work or the host touches the same memory.
struct Clash {
  DeviceWork earlier;
  const Allocation* allocation;
  bool earlier_writes;
  bool later_writes;
};

class StreamOrder {
 public:
  void set_non_blocking(Stream stream) { streams_[stream].blocks = false; }

  /// Adds work to its stream. Returns a clash with earlier work, if there is one.
  std::optional<Clash> submit(const DeviceWork& work, std::vector<MemoryUse> uses);
  /// Returns the work that must be done before anything that is now added to the stream.
  const StreamClock& clock_of(Stream stream);
  void make_stream_wait(Stream stream, const StreamClock& clock);
  void make_host_wait(const StreamClock& clock);
  void make_host_wait_for_all();

  bool is_done(const StreamClock& clock) const;
  bool is_busy(Stream stream) const;
  Count last_number() const { return last_number_; }

  /// Host code has touched a guarded page of the allocation. That page, or after a clash all, is guarded no more.
  std::optional<Clash> touch(const Allocation& allocation, Count offset);
  /// Returns the guards that keep host code from the pages that unfinished work uses.
  std::vector<PageGuard> guards() const;

 private:
  struct StreamState {
    StreamClock clock;
    /// A blocking stream and the default stream wait for each other.
    bool blocks = true;
  };
  struct Pending {
    DeviceWork work;
    Count number;
    MemoryUse use;
  };
  struct AllocationState {
    std::map<Stream, std::deque<Pending>> pending;
    /// These are the addresses of the guarded pages.
    Ranges read_pages;
    Ranges written_pages;

    void guard(const MemoryUse& use);
  };

  std::map<Stream, StreamState> streams_;
  StreamClock host_;
  std::map<const Allocation*, AllocationState> allocations_;
  Count last_number_ = 0;
};

}  // namespace gridscope
