// What only the order of a launch's accesses can tell. It comes from a run of its own on the CPU engine, whichever
// engine made the record.
#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <vector>

#include "app/analysis/counts.hpp"
#include "app/base/progress.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

struct ThreadAccess {
  Count thread = 0;
  int line = 0;
  record::Access access = record::Access::none;
};

/// Two accesses to one element that nothing orders.
struct Conflict {
  Count element = 0;
  ThreadAccess earlier;
  ThreadAccess later;
  /// False if both write the same value.
  bool harmful = false;
};

struct ArrayRaces {
  /// The elements that threads race on: of a shared array, those of any block.
  Count racy_elements = 0;
  /// The first harmful one, or else the first.
  std::optional<Conflict> conflict;
  /// Whether two plain writes race, and not only a read and a write.
  bool writes_collide = false;

  Count uninitialised_readers = 0;
  ThreadAccess uninitialised_read;
  Count uninitialised_element = 0;
};

struct RaceCheck {
  /// False if the run was cut short, or had too much to follow. Its counts are then lower bounds.
  bool complete = true;
  /// By the launch's arrays.
  std::vector<ArrayRaces> arrays;
  /// The blocks whose threads wait at different barriers, and one thread at each of two in the first such block.
  Count split_blocks = 0;
  std::array<ThreadAccess, 2> split;
};

/// Whether the launch has anything to order: shared memory, barriers, or a written element that two threads touch.
bool needs_race_check(const Trace& trace, const Counts& counts);

/// With a budget of 0 nothing runs, and it has only the races between blocks.
RaceCheck run_race_check(const Trace& trace, const Counts& counts, std::optional<std::chrono::milliseconds> budget,
                         const std::stop_token& stop, Progress* progress = nullptr);

}  // namespace gridscope
