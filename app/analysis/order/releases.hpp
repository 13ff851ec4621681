#pragma once

// In PTX's memory model, a thread that makes a fence and then an atomic write releases all that came before. A thread
// that reads that atomic acquires it. These types keep what has been released, and where.

#include <map>
#include <unordered_map>
#include <vector>

#include "app/base/dim3.hpp"

namespace gridscope {

/// Each block counts its own time. It moves on at each barrier, `__syncwarp` and fence.
using BlockTime = std::uint32_t;

/// A channel has the releases to one atomic, in order. This stands for the first `length` of them.
struct ChannelPrefix {
  std::uint32_t channel;
  std::uint32_t length;
};

/// This is what a thread has acquired. It has one entry for each channel, the newest last.
struct Acquired {
  std::vector<ChannelPrefix> prefixes;

  void add(const ChannelPrefix& prefix);
  void add(const Acquired& other);
};

/// A release covers what the block did before `block_time`, what each of the threads did before its time, and what the
/// releasing thread had acquired.
struct Release {
  BlockTime block_time = 0;
  std::vector<std::pair<Count, BlockTime>> threads;
  Acquired acquired;

  bool empty() const { return block_time == 0; }
};

class Releases {
 public:
  /// A channel is an address, and the block that alone can see its releases, or else `all_blocks`.
  using ChannelKey = std::pair<std::uint64_t, Count>;
  static constexpr Count all_blocks = -1;

  explicit Releases(Count block_size) : block_size_(block_size) {}

  void publish(const ChannelKey& key, Count block, const Release& release);
  void acquire(const ChannelKey& key, Acquired& acquired);
  /// Returns whether what the thread did at that time happens before all that follows these acquisitions.
  bool covers(const Acquired& acquired, Count thread, BlockTime time) const;

 private:
  /// From each position of a channel on, a time or a length is at least the value. Both ascend.
  struct Rise {
    std::uint32_t position;
    std::uint32_t value;
  };
  using Rises = std::vector<Rise>;
  struct Channel {
    std::unordered_map<Count, Rises> threads;
    std::unordered_map<Count, Rises> blocks;
    std::unordered_map<Count, Rises> channels;
    std::uint32_t length = 0;
  };

  static void raise(Rises& rises, std::uint32_t position, std::uint32_t value);
  static std::uint32_t value_within(const Rises& rises, std::uint32_t length);
  void inherit(std::uint32_t channel, const Acquired& acquired);
  bool covers_directly(const ChannelPrefix& prefix, Count thread, BlockTime time) const;

  Count block_size_;
  std::map<ChannelKey, std::uint32_t> numbers_;
  std::vector<Channel> channels_;
};

}  // namespace gridscope
