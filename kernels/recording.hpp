#pragma once

// What the GPU engine hands to the device-side recorder: where each part of the record lies in device memory.

#include <array>
#include <cstdint>

#include "kernels/record.hpp"

namespace gridscope::record {

/// An address in device memory, which only the recorder turns into a pointer.
using DeviceAddress = std::uint64_t;

struct DeviceArray {
  Space space;
  /// One mark stands for 2^grain_shift bytes.
  std::uint32_t grain_shift;
  /// For shared and local memory, an offset into the block's or the thread's.
  DeviceAddress data;
  std::int64_t bytes;
  /// `Mark`s, which go on past the end of the array so that overruns can be drawn; none if `mark_count` is 0.
  DeviceAddress marks;
  std::int64_t mark_count;
};

/// An index variable, and the size of the data along its axis.
struct IndexBound {
  std::uint32_t variable;
  std::uint64_t extent;
};

/// A word of the outcome table holds 32 evaluations of a condition: the low half says that a thread of the warp saw
/// false there, and the high half that one saw true.
inline constexpr int outcomes_per_word = 32;

/// Stands ahead of each message of kernels/print.hpp, on a multiple of eight bytes. Zeros end the list.
struct MessageHeader {
  std::uint64_t order;
  std::uint32_t line;
  /// Of the header and the message together.
  std::uint32_t bytes;
};

constexpr std::uint64_t room_for(const MessageHeader& header) { return (std::uint64_t{header.bytes} + 7) / 8 * 8; }

struct Printing {
  /// Only calls whose `print_order` is below this leave a message.
  std::uint64_t limit;
  DeviceAddress messages;
  std::uint64_t room;
  /// How much room all those messages would take.
  std::uint64_t needed_room;
  std::uint64_t calls;
  /// 32 bits for each thread, which count no further than `most_messages`.
  DeviceAddress calls_by_thread;
};

/// Why a lane stops to meet the rest of its warp. When none has the lanes that it waits for, the first here goes on.
enum class Wait : std::uint8_t { in_order, yielding, for_lanes, at_barrier, leaving };

struct Recording {
  std::array<DeviceArray, region_count> arrays;
  std::array<IndexBound, 3> index;
  std::uint32_t index_count;
  std::uint64_t max_steps;

  /// If false, only the detailed blocks run, and nothing is summarised.
  bool whole;
  DeviceAddress thread_flags;
  DeviceAddress tallies;
  std::array<Fault, fault_slots> faults;
  /// [warp][condition][outcome_depth] words. The recorder raises `needed_depth` if that is not enough.
  DeviceAddress outcomes;
  std::uint32_t conditions;
  std::uint64_t outcome_depth;
  std::uint64_t needed_depth;
  Printing printing;

  /// The numbers of the blocks to keep detail for, ascending, and room for their threads in that order.
  DeviceAddress detailed_blocks;
  std::uint32_t detailed_count;
  std::uint32_t variables;
  std::uint32_t events_per_thread;
  DeviceAddress headers;
  DeviceAddress first_values;
  DeviceAddress events;
};

/// A thread's notes, in its local memory. The rewritten kernel passes them to every call of the recorder.
struct ThreadNotes {
  Recording* recording;
  std::uint64_t frame;
  std::uint64_t shared;
  std::int64_t thread;
  std::int64_t first_thread;
  std::int64_t block_size;
  std::int64_t warp;
  /// The thread's place among the detailed threads, or -1.
  std::int64_t detail;
  std::uint64_t events;
  std::uint64_t steps;
  std::uint64_t printf_calls;
  /// The lanes of the warp that have not left, and the turns of loops since this one last yielded.
  std::uint32_t live_lanes;
  std::uint32_t turns;
  std::uint32_t flags;
  std::uint32_t axes_seen;
  std::uint32_t last_condition;
  std::uint32_t last_result;
  std::array<std::uint64_t, fault_slots / 64> faulted;
};

}  // namespace gridscope::record
