#pragma once

// A shadow says of each byte of memory whether it has a value, and if not, where the lack comes from.

#include <atomic>
#include <deque>
#include <mutex>

#include "app/engine/cpu/watch/watch_record.hpp"
#include "app/platform/zeroed_array.hpp"
#include "app/trace/launch.hpp"

namespace gridscope::cpu {

/// A shuffle from a lane that takes no part gives an unset value from this source.
inline constexpr record::Region shuffle_source_region = record::region_count;

struct UnsetOrigin {
  /// The value was first read on this line. That is 0 while a variable's value has only been copied.
  int line = 0;
  std::uint8_t source = variables_region;
  bool computed = false;
  /// The value has been stored in global memory, and not as a mere copy.
  bool is_result = false;
  bool operator==(const UnsetOrigin&) const = default;
};

/// A byte is as it was at the start, or set, or else its state is a position in the launch's origins.
using ByteState = std::uint8_t;
inline constexpr ByteState as_at_start = 0;
inline constexpr ByteState is_set = 1;

struct ArrayShadow {
  const Array& array;
  ZeroedArray<ByteState> states;
  /// While this is false, the whole array is set and the states need no care.
  std::atomic<bool> has_unset;
  std::atomic<bool> has_origins = false;

  bool starts_unset(Count offset) const {
    return array.space == record::Space::shared || array.space == record::Space::local || array.unset.contains(offset);
  }
};

/// All workers share the shadows of the global arrays, and the origins.
class LaunchShadow {
 public:
  explicit LaunchShadow(const Launch& launch);

  ArrayShadow* of(record::Region region) const { return by_region_[region]; }
  ByteState state_for(const UnsetOrigin& origin);
  UnsetOrigin origin_of(ByteState state) const;
  /// The run must have ended.
  std::map<record::Region, LeftUnset> left_unset() const;

 private:
  std::deque<ArrayShadow> arrays_;
  std::array<ArrayShadow*, record::region_count> by_region_{};
  mutable std::mutex mutex_;
  std::vector<UnsetOrigin> origins_ = std::vector<UnsetOrigin>(is_set + 1);
};

}  // namespace gridscope::cpu
