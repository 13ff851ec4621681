#pragma once

// A watched run finds these, whatever its observers do.

#include <map>

#include "app/base/ranges.hpp"
#include "app/engine/cpu/lanes.hpp"
#include "kernels/record/record.hpp"

namespace gridscope {

/// The uses of a value are in rising order of certainty. A result may yet be thrown away.
enum class ValueUse : std::uint8_t { result, printing, branch, address };

/// Values without a source in memory are those of variables.
inline constexpr record::Region variables_region = 0;

/// These are the uses of the unset values from one array, or from variables.
struct UnsetUses {
  Count threads = 0;
  ValueUse surest = ValueUse::result;
  /// The other members are about the lowest of the threads.
  Count thread = 0;
  ValueUse use = ValueUse::result;
  int read_line = 0;
  int use_line = 0;
  std::optional<Count> offset;
};

struct BadMasks {
  enum class Reason : std::uint8_t { source_absent, lane_missing, caller_left_out };
  Count threads = 0;
  /// The other members are about the lowest of the threads with the last of the reasons.
  Reason reason = Reason::source_absent;
  Count thread = 0;
  int line = 0;
  cpu::LaneMask mask = 0;
  /// These lanes made the call together.
  cpu::LaneMask callers = 0;
};

struct BarrierPlace {
  Count thread = 0;
  /// The line is 0 for a thread that goes past the barrier.
  int line = 0;
};

/// In a split block, some threads wait at a barrier while others wait at another, or skip it and go on working.
struct SplitBlocks {
  Count blocks = 0;
  /// These are two threads of the first such block. The first of them waits.
  std::array<BarrierPlace, 2> threads;
};

/// The launch has left unset values in these bytes of a global array.
struct LeftUnset {
  /// These values were only copied.
  Ranges copied;
  /// These are results. The key is the region that the values came from.
  std::map<record::Region, Ranges> results;
};

struct WatchRecord {
  /// The key of both maps is the array's region.
  std::map<record::Region, UnsetUses> unset_uses;
  std::map<record::Region, LeftUnset> left_unset;
  BadMasks bad_masks;
  SplitBlocks splits;
  /// Some thread got hold of an unset value, whether or not it used it.
  bool met_unset = false;

  /// Each of these adds the count, and keeps the better example.
  void add(record::Region source, const UnsetUses& uses);
  void add(const BadMasks& masks);
  void add(const SplitBlocks& split);
};

}  // namespace gridscope
