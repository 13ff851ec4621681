#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/trace/trace.hpp"

namespace gridscope {

/// A group sums up some threads or elements: how many there are, and their lowest and highest numbers.
struct Group {
  Count count = 0;
  Count first = 0;
  Count last = 0;

  void add(const Group& other);
};

/// Says whether a thread with these flags belongs to a group.
using ThreadTest = bool (*)(record::ThreadFlags);

constexpr bool is_active(record::ThreadFlags flags) { return record::status_of(flags) == record::Status::active; }
constexpr bool is_filtered(record::ThreadFlags flags) { return record::status_of(flags) == record::Status::filtered; }
constexpr bool is_illegal(record::ThreadFlags flags) {
  return record::status_of(flags) == record::Status::illegal_access;
}
constexpr bool is_out_of_bounds(record::ThreadFlags flags) { return (flags & record::out_of_bounds) != 0; }
/// A stray thread is out of bounds, but no check filters it and it makes no illegal access.
constexpr bool is_stray(record::ThreadFlags flags) { return is_active(flags) && is_out_of_bounds(flags); }

struct ArrayCounts {
  Count read = 0;
  Group written;
  Group unwritten;
  Group untouched;
  Group multi_written;
  Group written_across_blocks;
  bool contested = false;
  bool contested_by_blocks = false;
  /// This counts the elements that a plain store reached, and not those that only atomics did.
  Count stored = 0;
  /// The overrun is the places past the end that a thread tried to reach. Several threads tried to write some of them.
  Group overrun;
  Count overrun_by_several = 0;

  bool touched() const { return read > 0 || written.count > 0; }
};

struct Counts {
  std::array<Group, 128> threads_by_flags;
  /// This counts the evaluations of all conditions by all threads.
  Count evaluations = 0;
  Count divergent_warps = 0;
  Count idle_warps = 0;
  Group idle_blocks;
  /// There is an entry for each of the launch's arrays.
  std::vector<ArrayCounts> arrays;
  /// The picture is about the main array: the first that the kernel writes, or else the first that it uses.
  std::optional<std::size_t> main_array;

  Group threads(ThreadTest test) const;
};

Counts count(const Trace& trace);

}  // namespace gridscope
