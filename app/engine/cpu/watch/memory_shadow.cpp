#include "app/engine/cpu/watch/memory_shadow.hpp"

namespace gridscope::cpu {

LaunchShadow::LaunchShadow(const Launch& launch) {
  for (const Array& array : launch.arrays) {
    if (array.space != record::Space::global) continue;
    by_region_[array.region] =
        &arrays_.emplace_back(array, ZeroedArray<ByteState>(array.bytes(), Density::sparse), !array.unset.empty());
  }
}

ByteState LaunchShadow::state_for(const UnsetOrigin& origin) {
  const std::scoped_lock lock(mutex_);
  const bool is_full = origins_.size() > std::numeric_limits<ByteState>::max();
  // In a full table, the value is charged to another line.
  const auto found = std::find_if(origins_.begin() + is_set + 1, origins_.end(), [&](const UnsetOrigin& each) {
    return each == origin || (is_full && each.source == origin.source && each.is_result == origin.is_result);
  });
  const auto position = found - origins_.begin();
  if (found != origins_.end()) return static_cast<ByteState>(position);
  if (!is_full) origins_.push_back(origin);
  return static_cast<ByteState>(origins_.size() - 1);
}

UnsetOrigin LaunchShadow::origin_of(ByteState state) const {
  const std::scoped_lock lock(mutex_);
  return origins_[state];
}

std::map<record::Region, LeftUnset> LaunchShadow::left_unset() const {
  std::map<record::Region, LeftUnset> all;
  for (const ArrayShadow& shadow : arrays_) {
    if (!shadow.has_origins) continue;
    LeftUnset& left = all[shadow.array.region];
    const std::span<const ByteState> states = shadow.states.span();
    for (auto begin = states.begin(), end = begin; begin != states.end(); begin = end) {
      end = std::find_if(begin, states.end(), [state = *begin](ByteState each) { return each != state; });
      if (*begin <= is_set) continue;
      const UnsetOrigin& origin = origins_[*begin];
      (origin.is_result ? left.results[origin.source] : left.copied)
          .add(Range{begin - states.begin(), end - states.begin()});
    }
  }
  return all;
}

}  // namespace gridscope::cpu
