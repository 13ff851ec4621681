#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/platform/zeroed_array.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

/// This is one thread's part of a `Detail`. It is valid as long as the `Detail` is.
struct ThreadDetail {
  const record::ThreadHeader* header;
  /// There is a value for each of the program's variables.
  std::span<const record::FirstValue> values;
  /// The events are in the thread's own order.
  std::span<const record::Event> events;

  std::optional<Count> value_of(std::size_t variable) const {
    return values[variable].reached != 0 ? std::optional(values[variable].value) : std::nullopt;
  }
  /// Returns false if the thread did more than there was room to keep.
  bool complete() const { return header->events == events.size(); }
};

/// A detail holds what each thread of some blocks did, laid out as the recorder writes it.
struct Detail {
  Detail() = default;
  /// Makes empty room for these blocks, which may come in any order and more than once.
  Detail(const Program& program, const Launch& launch, std::vector<Count> wanted_blocks);

  /// The blocks are in ascending order.
  std::vector<Count> blocks;
  Count block_size = 1;
  Count variables = 0;
  Count events_per_thread = 0;
  /// This is what `events_per_thread` would be with no budget of bytes.
  Count wanted_events_per_thread = 0;
  ZeroedArray<record::ThreadHeader> headers;
  ZeroedArray<record::FirstValue> values;
  ZeroedArray<record::Event> events;

  /// Returns whether a detail of fewer blocks would keep more events for each thread.
  bool could_keep_more() const { return events_per_thread < wanted_events_per_thread; }
  /// Returns the place of the block's first thread in `headers`.
  std::optional<Count> place_of(Count block) const;
  ThreadDetail at(Count place) const;
  /// Returns the number of the thread at a place in `headers`.
  Count thread_at(Count place) const { return blocks[place / block_size] * block_size + place % block_size; }
  std::optional<ThreadDetail> thread(Count number) const;
};

/// Returns every block of the launch, or those from `first` on that hold about `threads` threads.
std::vector<Count> block_range(const Launch& launch, Count first = 0,
                               Count threads = std::numeric_limits<Count>::max());

}  // namespace gridscope
