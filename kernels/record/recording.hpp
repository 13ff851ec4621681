#pragma once

// The GPU engine hands these types to the device-side recorder. They say where each part of the record lies in device
// memory.

#include <array>
#include <cstdint>

#include "kernels/record/device_marks.hpp"
#include "kernels/record/requests.hpp"

namespace gridscope::record {

struct alignas(16) DeviceArray {
  /// For shared and local memory, this is an offset into the block's or the thread's.
  DeviceAddress data;
  std::int64_t bytes;
  /// See `MarkLayout`.
  std::uint32_t group_bytes;
  Space space;
  /// This flag is set only where there are no marks to show a write.
  bool written;
  /// Any access is plain but an atomic that holds for the whole grid. Only a kernel with atomics sets this flag.
  bool has_plain_access;
  /// The marks go on past the end of the array, so that overruns can be drawn.
  DeviceMarks marks;
};

/// A word of 32 bits holds this many evaluations of a condition: the low half says that a thread saw false there, and
/// the high half that one saw true.
inline constexpr int outcomes_per_word = 16;

/// Blocks count in different copies, as additions to one address take turns.
inline constexpr int tally_copies = 256;
struct DeviceTally {
  ConditionTally tally;
  std::uint64_t divergent_warps;
};

/// The demand is what the launch has asked for, whether or not there was room.
struct Demand {
  /// Each warp needs this many words of outcomes for each condition. It is 0 if the slice has filed none.
  std::uint64_t depth;
  std::uint32_t pool_pages;
};

/// This is the rewritten kernel's first argument. The kernel runs a slice of the grid, as a row of blocks.
struct SliceArguments {
  DeviceAddress recording;
  std::int64_t first_block;
  /// This is the place of the slice's first thread among the detailed threads.
  std::int64_t first_detail;
  std::array<std::int64_t, 3> first_block_idx;
  std::array<std::int64_t, 3> grid;
};

/// A header stands ahead of each message of kernels/record/print.hpp, on a multiple of eight bytes. Zeros end the list.
struct MessageHeader {
  std::uint64_t order;
  std::uint32_t line;
  /// This is the size of the header and the message together.
  std::uint32_t bytes;
};

constexpr std::uint64_t room_for(const MessageHeader& header) { return (std::uint64_t{header.bytes} + 7) / 8 * 8; }

struct Printing {
  /// Only calls whose `print_order` is below this leave a message.
  std::uint64_t limit;
  DeviceAddress messages;
  std::uint64_t room;
  /// All those messages would take this much room.
  std::uint64_t needed_room;
  std::uint64_t calls;
  /// Each thread has a 32-bit counter here, which stops at `most_messages`.
  DeviceAddress calls_by_thread;
};

/// This says why a lane stops to meet the rest of its warp. When no lane has the lanes that it waits for, the one with
/// the first reason in this list goes on.
enum class Wait : std::uint8_t { in_order, yielding, for_lanes, at_barrier, leaving };

struct Recording {
  std::array<DeviceArray, region_count> arrays;
  /// These are the size of the data along each axis that has an index variable.
  std::array<std::uint64_t, 3> extents;
  std::uint64_t max_steps;
  /// The host sets this while a slice runs, and loops then end.
  std::uint64_t cancelled;

  /// If false, only the detailed blocks run, and nothing is summarised.
  bool whole;
  DeviceAddress thread_flags;
  /// The tallies are indexed by [copy][condition], with `tally_copies` copies.
  DeviceAddress tallies;
  /// The outcomes are indexed by [warp of the slice][condition][depth]. Each word holds all that the warp's threads saw
  /// there.
  DeviceAddress outcomes;
  std::uint32_t conditions;
  std::uint64_t outcome_depth;
  /// The tallies of requests are indexed by [copy][operation][column]. `request_column` has each region's column plus
  /// one, or 0.
  DeviceAddress requests;
  std::uint32_t request_copies;
  std::uint32_t operations;
  std::uint32_t request_columns;
  std::array<std::uint8_t, region_count> request_column;
  /// There are `tally_copies` counts of flops.
  DeviceAddress flops;
  /// The pool has pages of marks for grains.
  DeviceAddress pool;
  std::uint32_t pool_pages;
  std::array<Fault, fault_slots> faults;
  Demand demand;
  Printing printing;

  /// These members are those of a `Detail`.
  std::uint32_t variables;
  std::uint32_t events_per_thread;
  DeviceAddress headers;
  DeviceAddress first_values;
  DeviceAddress events;
};

/// A thread keeps its notes in its local memory. Writing to that is slow, so a thread with no detail opens its notes
/// only if it faults, prints or meets other lanes. Until then all that it needs is in registers.
struct ThreadNotes {
  Recording* recording;
  std::uint64_t frame;
  std::uint64_t shared;
  std::int64_t thread;
  /// This is the thread's place among the detailed threads, if it is one.
  std::int64_t detail;
  std::uint64_t events;
  std::uint64_t printf_calls;
  /// These are the lanes of the warp that have not left, and the turns of loops since this one last yielded.
  std::uint32_t live_lanes;
  std::uint32_t turns;
  std::uint32_t flags;
  std::array<std::uint64_t, fault_slots / 64> faulted;
};

}  // namespace gridscope::record
