// The race check finds what the record cannot show: races, unset values, wrong masks and split barriers. It runs on
// the CPU engine, whichever engine made the record.
#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <vector>

#include "app/analysis/counts.hpp"
#include "app/base/progress.hpp"
#include "app/engine/cpu/watch/watch_record.hpp"
#include "app/engine/engine.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

class CpuEngine;

struct ThreadAccess {
  Count thread = 0;
  int line = 0;
  record::Access access = record::Access::none;
};

/// A conflict is two accesses to one element that nothing orders.
struct Conflict {
  Count element = 0;
  ThreadAccess earlier;
  ThreadAccess later;
  /// A conflict is harmless if both accesses write the same value.
  bool harmful = false;
};

struct ArrayRaces {
  /// This counts the elements that threads race on. An element of a shared array counts once, whichever blocks race on
  /// it.
  Count racy_elements = 0;
  /// This is the first harmful conflict, or else the first conflict.
  std::optional<Conflict> conflict;
  /// This says whether two plain writes race, and not only a read and a write.
  bool writes_collide = false;
};

struct RaceCheck {
  /// The check is incomplete if it was cut short, or ran out of memory. Its counts are then lower bounds.
  bool complete = true;
  /// There is an entry for each of the launch's arrays.
  std::vector<ArrayRaces> arrays;
  WatchRecord watched;
};

/// Returns false if the code and the record show that the race check would find nothing.
bool needs_race_check(const Trace& trace, const Counts& counts);

/// A record whose run was watched comes with a race check. That holds unless the record shows a contested global array.
struct WatchedRecord {
  Record record;
  RaceCheck race_check;
};

/// Says whether the code shows that a race check is needed, and has no fence. The trace needs no summary.
bool is_checked_in_one_run(const Trace& trace);
/// Returns nothing if the launch needs two runs.
std::optional<WatchedRecord> record_with_race_check(const Trace& trace, const RunRequest& request,
                                                    const CpuEngine& engine);

/// With a time limit of 0 nothing runs, and the result has only the races between blocks that the record proves.
RaceCheck run_race_check(const Trace& trace, const Counts& counts, const CpuEngine& engine,
                         std::optional<std::chrono::milliseconds> time_limit, const std::stop_token& stop,
                         Progress* progress = nullptr);

}  // namespace gridscope
