#pragma once

// Both engines write this record. The device-side recorder and the host compile this same header. Blocks and threads
// are numbered x fastest; a thread's number is block number * block size + number in its block.

#include <array>
#include <cstdint>

#include "kernels/record/address.hpp"

namespace gridscope::record {

inline constexpr int warp_size = 32;

// ---- Kept for every thread ----

using ThreadFlags = std::uint8_t;
inline constexpr ThreadFlags evaluated_condition = 1;
inline constexpr ThreadFlags touched_global = 2;
inline constexpr ThreadFlags wrote_global = 4;
inline constexpr ThreadFlags illegal_read = 8;
inline constexpr ThreadFlags illegal_write = 16;
inline constexpr ThreadFlags out_of_bounds = 32;
/// The thread printed, or was stopped by a fault such as a failed assert. Either way it is not filtered.
inline constexpr ThreadFlags printed = 64;

enum class Status : std::uint8_t { active, filtered, illegal_access };

constexpr Status status_of(ThreadFlags flags) {
  if ((flags & (illegal_read | illegal_write)) != 0) return Status::illegal_access;
  const bool idle = (flags & (evaluated_condition | touched_global | printed)) == evaluated_condition;
  return idle ? Status::filtered : Status::active;
}

// ---- Kept for every element of a global array ----

/// The kinds of access are in rising order of their claim to own an element. An atomic is both a read and a write.
enum class Access : std::uint8_t { none, read, atomic, write };

constexpr ThreadFlags flags_for_performed(Access access) {
  return access == Access::read ? touched_global : touched_global | wrote_global;
}
constexpr ThreadFlags flags_for_blocked(Access access) { return access == Access::read ? illegal_read : illegal_write; }

/// From its top bit down, a mark has the strongest access (2 bits), the owner's number inverted, and a byte for flags.
/// So the greater of two claims is the stronger access, and then the lower thread, and scheduling cannot change the
/// owner. An untouched element has 0.
using Mark = std::uint64_t;
inline constexpr Mark was_read = 1;
inline constexpr Mark several_writers = 2;
inline constexpr Mark several_blocks = 4;
/// Two different threads touched the element, in any way.
inline constexpr Mark several_threads = 8;
/// In a struct, the members that several blocks touch are not those that are written.
inline constexpr Mark blocks_apart = 16;
inline constexpr Mark mark_flags = 127;
inline constexpr int owner_shift = 8;
inline constexpr int access_shift = 62;
inline constexpr Mark highest_owner = (Mark{1} << (access_shift - owner_shift)) - 1;

constexpr Access strongest_access(Mark mark) { return static_cast<Access>(mark >> access_shift); }
constexpr bool was_written(Mark mark) { return strongest_access(mark) >= Access::atomic; }
constexpr std::int64_t owner_of(Mark mark) { return static_cast<std::int64_t>(~(mark >> owner_shift) & highest_owner); }
/// A kind is a mark without its owner.
constexpr Mark kind_of(Mark mark) { return mark & ~(highest_owner << owner_shift); }
constexpr Mark with_owner(Mark kind, std::int64_t thread) {
  return kind | (highest_owner - static_cast<Mark>(thread)) << owner_shift;
}
constexpr Mark with_later_owner(Mark mark, std::int64_t by) { return mark - (static_cast<Mark>(by) << owner_shift); }

/// Returns the mark of an element that only this one access has touched.
constexpr Mark claim(Access access, std::int64_t thread) {
  return with_owner(static_cast<Mark>(access) << access_shift | (access == Access::write ? 0 : was_read), thread);
}

/// Returns the stronger claim, with the flags of both.
constexpr Mark strongest(Mark a, Mark b) { return (a > b ? a : b) | ((a | b) & mark_flags); }

/// A contested element is written, and touched by more than one thread. Only such an element can have a race.
constexpr bool is_contested(Mark mark) { return was_written(mark) && (mark & several_threads) != 0; }

/// This is a race, unless fences and atomics put the blocks in order.
constexpr bool is_written_across_blocks(Mark mark) {
  return strongest_access(mark) == Access::write && (mark & (several_blocks | blocks_apart)) == several_blocks;
}

/// Returns the mark of an element, from those of two of its parts.
constexpr Mark of_parts(Mark a, Mark b) {
  const Mark whole = strongest(a, b) & ~blocks_apart;
  const bool apart = is_written_across_blocks(whole) && !is_written_across_blocks(a) && !is_written_across_blocks(b);
  return whole | (apart ? blocks_apart : 0);
}

/// Returns `mark` after one more access, by a thread of the block that starts at `first_thread`. Order makes no
/// difference.
constexpr Mark merged(Mark mark, Mark new_claim, std::int64_t first_thread, std::int64_t block_size) {
  if (mark == 0) return new_claim;
  const std::int64_t owner = owner_of(mark);
  const bool both_write = strongest_access(mark & new_claim) == Access::write;
  const Mark if_another = both_write ? several_threads | several_writers : several_threads;
  return strongest(mark, new_claim) | (owner != owner_of(new_claim) ? if_another : 0) |
         (owner < first_thread || owner >= first_thread + block_size ? several_blocks : 0);
}

/// Combines two marks of one element in the same way. Either may be 0.
constexpr Mark joined(Mark a, Mark b, std::int64_t block_size) {
  return a == 0 || b == 0 ? a | b : merged(a, b, owner_of(b) - owner_of(b) % block_size, block_size);
}

/// Marks are allotted, compared and packed a page at a time.
inline constexpr int page_shift = 12;
inline constexpr std::int64_t page_size = std::int64_t{1} << page_shift;

// ---- Kept for the launch ----

/// Each array is indexed by the result, false then true.
struct ConditionTally {
  std::array<std::uint64_t, 2> evaluations;
  /// This counts the filtered threads whose last condition this was.
  std::array<std::uint64_t, 2> stopped;

  constexpr void add(const ConditionTally& other) {
    for (int result = 0; result < 2; ++result) {
      evaluations[result] += other.evaluations[result];
      stopped[result] += other.stopped[result];
    }
  }
  bool operator==(const ConditionTally&) const = default;
};

/// A slot says what went wrong: a `Region`, for an access outside its array, or one of the values below.
using FaultSlot = std::uint32_t;
inline constexpr FaultSlot bad_pointer = 0;
inline constexpr FaultSlot misaligned = region_count;
inline constexpr FaultSlot division_by_zero = region_count + 1;
inline constexpr FaultSlot step_limit = region_count + 2;
inline constexpr FaultSlot trapped = region_count + 3;
inline constexpr FaultSlot failed_assertion = region_count + 4;
inline constexpr FaultSlot stack_overflow = region_count + 5;
inline constexpr FaultSlot bad_function = region_count + 6;
inline constexpr FaultSlot bad_free = region_count + 7;
inline constexpr FaultSlot endless_loop = region_count + 8;
inline constexpr FaultSlot fault_slots = 320;

/// Every field but the two counts is a maximum, so all zeros is "none yet" and the order of arrival does not matter.
struct Fault {
  std::uint64_t threads;
  /// This counts those of `threads` that end with the flag `out_of_bounds`.
  std::uint64_t out_of_bounds_threads;
  /// This is the `fault_witness` of the lowest thread's first fault.
  std::uint64_t witness;
  /// These are the highest address attempted, and the lowest one inverted.
  std::uint64_t highest_address;
  std::uint64_t lowest_address_inverted;
  /// This is the strongest `Access` attempted.
  std::uint64_t access;
  bool operator==(const Fault&) const = default;
};

inline constexpr int witness_line_bits = 24;
constexpr std::uint64_t fault_witness(std::int64_t thread, std::uint32_t line) {
  return ~(static_cast<std::uint64_t>(thread) << witness_line_bits | line);
}
constexpr std::int64_t first_thread(const Fault& fault) {
  return static_cast<std::int64_t>(~fault.witness >> witness_line_bits);
}
constexpr int first_line(const Fault& fault) {
  return static_cast<int>(~fault.witness & ((std::uint64_t{1} << witness_line_bits) - 1));
}

// ---- Kept for the threads of the blocks that are asked for ----

struct ThreadHeader {
  std::array<std::uint32_t, 3> block_idx;
  std::array<std::uint32_t, 3> thread_idx;
  /// The thread had this many events. Only as many as there is room for are kept.
  std::uint64_t events;
  bool operator==(const ThreadHeader&) const = default;
};

/// This holds the first value of an integer variable.
struct FirstValue {
  std::int64_t value;
  std::uint64_t reached;
  bool operator==(const FirstValue&) const = default;
};

enum class EventKind : std::uint8_t { comparison, condition, access, barrier };

/// For a comparison `a` and `b` are its operands. For an access they are the address and the value, and `outcome` says
/// whether it was performed. `site` is a position in the kernel's list of that kind; for a barrier, the source line.
struct Event {
  std::uint64_t a;
  std::uint64_t b;
  std::uint32_t site;
  EventKind kind;
  bool outcome;
  bool operator==(const Event&) const = default;
};

}  // namespace gridscope::record
