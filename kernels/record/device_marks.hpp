#pragma once

// These types hold an array's marks in device memory while a kernel runs. A whole warp that touches 32 aligned elements
// in order leaves one `GroupMarks` for them; any other access marks its grains, in a page that is taken from a pool
// when first needed.

#include <algorithm>
#include <cstdint>

#include "kernels/record/record.hpp"

namespace gridscope::record {

/// This is an address in device memory, which only device code turns into a pointer.
using DeviceAddress = std::uint64_t;

/// Each field is a maximum, so a warp can send its part and go on without waiting for an answer. The threads are those
/// in lane 0.
struct GroupMarks {
  /// Each field holds an access above a thread's number. The number is inverted in the fields for the lowest thread.
  /// The writers are those of the strongest kind of write, and the readers include atomics. 0 means none.
  std::uint64_t lowest_writer;
  std::uint64_t highest_writer;
  std::uint64_t lowest_reader;
  std::uint64_t highest_reader;
};

inline constexpr std::uint64_t group_thread_bits = (std::uint64_t{1} << access_shift) - 1;

/// Returns one access's value for the field with this number.
constexpr std::uint64_t group_field(std::uint32_t field, Access access, std::uint64_t thread) {
  return thread ^ static_cast<std::uint64_t>(field < 2 ? access : Access::read) << access_shift ^
         (field % 2 == 0 ? group_thread_bits : 0);
}

/// Returns the mark of the group's first element. The owners of the others follow its owner.
constexpr Mark mark_of(const GroupMarks& group, std::uint64_t block_size) {
  const std::uint64_t strongest = std::max(group.lowest_writer, group.lowest_reader);
  if (strongest == 0) return 0;
  const std::uint64_t owner = ~strongest & group_thread_bits;
  const std::uint64_t last_writer = group.highest_writer & group_thread_bits;
  const std::uint64_t lowest = std::min(owner, ~group.lowest_reader & group_thread_bits);
  const std::uint64_t highest = std::max(last_writer, group.highest_reader & group_thread_bits);
  const Access access = strongest_access(strongest);
  Mark mark = claim(access, static_cast<std::int64_t>(owner)) | (group.lowest_reader != 0 ? was_read : 0);
  if (lowest == highest) return mark;
  if (access == Access::write && owner != last_writer) mark |= several_writers;
  return mark | several_threads | (lowest / block_size != highest / block_size ? several_blocks : 0);
}

/// A slot says where a page of grains is: `no_slot`, `slot_coming`, or `first_slot` plus its position in the pool.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = 0;
inline constexpr Slot slot_coming = 1;
inline constexpr Slot first_slot = 2;

struct DeviceMarks {
  /// These addresses lead to `GroupMarks` for whole pages of elements, and a `Slot` for each page of grains. Both are 0
  /// if no marks are kept.
  DeviceAddress groups;
  DeviceAddress slots;
  std::int64_t grains;
  /// See `MarkLayout`.
  std::uint32_t grains_per_element;
  std::uint32_t grain_shift;
};

/// The packer reads a byte of flags for each place of whole pages, or else an array's marks.
struct PackerInput {
  DeviceAddress flags;
  DeviceMarks marks;
  DeviceAddress pool;
  std::int64_t block_size;
  /// The packer sets this word if it meets a contested grain.
  DeviceAddress contested;
};

/// A page is the same as page `like`, with each owner higher by `shift`. Page `like` is like itself.
struct PageLikeness {
  std::int64_t like;
  std::int64_t shift;
};

/// A series is pages that are all like one page, and whose shifts go up by `step`.
struct PageSeries {
  std::int64_t first_page;
  PageLikeness first;
  std::int64_t step;
};

}  // namespace gridscope::record
