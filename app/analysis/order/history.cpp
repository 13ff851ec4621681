#include "app/analysis/order/history.hpp"

#include <algorithm>

#include "app/engine/cpu/lanes.hpp"

namespace gridscope {

using record::Access;

BlockClock::BlockClock(Count block_size, bool has_warp_sync)
    : size_(block_size), known_(has_warp_sync ? block_size : 0) {}

void BlockClock::begin_block(Count block) {
  start_ = block * size_;
  ++interval_;
  for (auto& clocks : known_) clocks.fill(0);
}

void BlockClock::sync_warp(Count first_thread, std::uint32_t lanes) {
  std::array<std::uint32_t, record::warp_size> joined{};
  cpu::for_each_lane(lanes, [&](int lane) {
    auto& own = known_[in_block(first_thread) + lane];
    ++own[lane];
    std::ranges::transform(joined, own, joined.begin(), std::ranges::max);
  });
  cpu::for_each_lane(lanes, [&](int lane) { known_[in_block(first_thread) + lane] = joined; });
}

bool BlockClock::are_apart(Count a, Count b) const {
  return known_.empty() ? a != b : in_block(a) / record::warp_size != in_block(b) / record::warp_size;
}

bool BlockClock::orders(const PastAccess& earlier, Count thread) const {
  const Count other = earlier.by.thread;
  return other == thread || (!are_apart(other, thread) && knows(thread, other) > earlier.clock);
}

bool is_harmful(const PastAccess& a, const PastAccess& b) { return !a.value || a.value != b.value; }

std::optional<PastAccess> AccessHistory::add(const PastAccess& current, const BlockClock& clock, record::Space space) {
  if (interval_ != clock.interval()) {
    for (OfOneKind& kind : kinds_) kind.recent.clear();
    interval_ = clock.interval();
  }
  std::optional<PastAccess> rival;
  const auto meet = [&](const PastAccess& earlier) {
    writes_collide_ = writes_collide_ || (earlier.by.access == Access::write && current.by.access == Access::write);
    if (!rival || (!is_harmful(*rival, current) && is_harmful(earlier, current))) rival = earlier;
  };
  for (const Access access : {Access::write, Access::atomic, Access::read}) {
    if (access == current.by.access && access != Access::write) continue;
    const OfOneKind& kind = kinds_[static_cast<std::size_t>(access) - 1];
    if (kind.first && !clock.is_in_block(kind.first->by.thread)) meet(*kind.first);
    for (const PastAccess& earlier : kind.recent) {
      if (!clock.orders(earlier, current.by.thread)) meet(earlier);
    }
  }
  keep(current, clock, space);
  return rival;
}

void AccessHistory::keep(PastAccess current, const BlockClock& clock, record::Space space) {
  auto& [first, recent] = kinds_[static_cast<std::size_t>(current.by.access) - 1];
  if (space == record::Space::global && !first) first = current;
  if (first && clock.is_in_block(first->by.thread) && first->value != current.value) first->value.reset();
  std::erase_if(recent, [&](const PastAccess& earlier) {
    const bool superseded = clock.orders(earlier, current.by.thread);
    if (superseded && earlier.value != current.value) current.value.reset();
    return superseded;
  });
  // Two accesses whose threads are apart are enough, as any later thread is apart from one of them.
  if (recent.size() < 2 || !clock.are_apart(recent.front().by.thread, recent.back().by.thread))
    recent.push_back(current);
}

}  // namespace gridscope
