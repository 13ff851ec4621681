#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "app/trace/contents.hpp"
#include "app/trace/detail.hpp"
#include "app/trace/launch.hpp"
#include "app/trace/packed_marks.hpp"
#include "app/trace/printed.hpp"

namespace gridscope {

struct ArrayRecord {
  /// There is a mark for each element of a global array, then for `overrun_room` places past its end, where they record
  /// attempts.
  PackedMarks marks;
  /// The contents are null unless the kernel wrote to the array. Only written elements are certain to be here.
  std::shared_ptr<const Contents> contents;
  /// An engine may know that there is no race, although threads share elements: they keep to different members, or use
  /// only atomics.
  bool may_race = true;
};

/// Returns how many places past the end of an array have marks.
Count overrun_room(const Launch& launch);

/// A summary is the exact record of a whole launch.
struct Summary {
  /// These are the flags of each thread.
  PackedMarks threads;
  /// Each divergent warp has a 1 here.
  PackedMarks divergent;
  /// These two lists have an entry for each of the program's conditions.
  std::vector<record::ConditionTally> tallies;
  std::vector<Count> divergent_warps;
  std::array<record::Fault, record::fault_slots> faults{};
  /// There is an entry for each of the launch's arrays.
  std::vector<ArrayRecord> arrays;
  /// These are the first `max_printed` of all `printf_calls`, ordered by thread and then in the thread's own order.
  std::vector<PrintedLine> printed;
  Count printf_calls = 0;
};

/// A touch is one access of one thread.
struct Touch {
  /// This is a position in the launch's arrays.
  std::size_t array;
  Count element;
  AccessSite site;
  bool performed;
  /// These bits were read or written.
  std::uint64_t bits;
  /// The thread had passed this many barriers. Only `Trace::touches` sets it.
  int interval = 0;

  bool writes() const { return site.access != record::Access::read; }
};

/// A visitor is a thread that touched an element or tried to, with its strongest access.
struct Visitor {
  Count thread;
  record::Access access = record::Access::none;
};

/// A trace is a launch and what it did. Copies are cheap and share the record, which never changes.
struct Trace {
  std::shared_ptr<const Program> program;
  std::shared_ptr<const Launch> launch;
  std::shared_ptr<const Summary> summary;
  std::vector<std::shared_ptr<const Detail>> details;

  Trace without_detail() const { return {program, launch, summary}; }
  record::ThreadFlags flags_of(Count thread) const {
    return static_cast<record::ThreadFlags>(summary->threads[thread]);
  }
  record::Status status_of(Count thread) const { return record::status_of(flags_of(thread)); }
  /// Returns 0 outside the range that has marks.
  record::Mark mark_of(std::size_t array, Count element) const { return summary->arrays[array].marks[element]; }
  /// Returns the bits of the element's first number after the launch. Throws if they are on a GPU that has since been
  /// lost.
  std::uint64_t final_bits(std::size_t array, Count element) const;

  bool has_detail(Count block) const;
  bool has_detail(const std::vector<Count>& blocks) const;
  /// Returns whether the block has as much detail as running it alone would give.
  bool has_all_detail(Count block) const;
  /// Returns whether the detail holds all that every thread did.
  bool detail_is_whole() const;
  const Detail* fullest_detail(Count block) const;
  std::optional<ThreadDetail> detail_of(Count thread) const;
  /// Returns nothing for an event that is no access to one of the launch's arrays.
  std::optional<Touch> touch_of(const record::Event& event) const;
  /// Returns the thread's accesses to one array, or to all of the user's, in order.
  std::vector<Touch> touches(const ThreadDetail& thread, std::optional<std::size_t> array = std::nullopt) const;
  /// Returns the element's visitors in ascending order. Only threads with detail count, and only those of `block` if
  /// that is given.
  std::vector<Visitor> visitors_in_detail(std::size_t array, Count element, std::optional<Count> block = {}) const;
  /// Returns the threads with detail that wrote an element or tried to, in ascending order.
  std::vector<Count> writers_in_detail(std::size_t array, Count element) const;
};

}  // namespace gridscope
