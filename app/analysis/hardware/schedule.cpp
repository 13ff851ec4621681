#include "app/analysis/hardware/schedule.hpp"

#include <algorithm>

namespace gridscope {
namespace {

/// Gives each block of one SM the slot that has been free longest, and a new one if none is free.
void place_blocks(std::span<const BlockStamp> stamps, std::vector<std::int32_t>& blocks, int least_slots,
                  Timeline& timeline) {
  struct BlockSlot {
    std::uint64_t free_from = 0;
    std::uint32_t blocks = 0;
  };
  std::ranges::sort(blocks, {}, [&](std::int32_t block) { return stamps[block].start; });
  std::vector<BlockSlot> slots(least_slots);
  for (const std::int32_t block : blocks) {
    const BlockStamp& stamp = stamps[block];
    auto slot = std::ranges::min_element(slots, {}, &BlockSlot::free_from);
    if (slot->free_from > stamp.start) slot = slots.insert(slots.end(), BlockSlot());
    slot->free_from = std::max(stamp.start, stamp.end);
    const std::uint64_t origin = stamps[blocks.front()].start;
    const Timeline::Stay& stay = timeline.stays[block] = {
        static_cast<float>(stamp.start - origin), static_cast<float>(slot->free_from - origin),
        static_cast<std::uint16_t>(stamp.sm), static_cast<std::uint16_t>(slot - slots.begin()), slot->blocks++};
    timeline.cycles = std::max<double>(timeline.cycles, stay.end);
    timeline.last_start = std::max<double>(timeline.last_start, stay.start);
  }
  timeline.slots = std::max(timeline.slots, static_cast<int>(slots.size()));
}

}  // namespace

Timeline timeline_of(std::span<const BlockStamp> stamps, int sms, int slots) {
  std::vector<std::vector<std::int32_t>> by_sm(sms);
  for (std::int32_t block = 0; block < std::ssize(stamps); ++block) {
    by_sm.resize(std::max<std::size_t>(by_sm.size(), stamps[block].sm + 1));
    by_sm[stamps[block].sm].push_back(block);
  }
  Timeline timeline{.stays = std::vector<Timeline::Stay>(stamps.size()), .sms = static_cast<int>(by_sm.size())};
  for (std::vector<std::int32_t>& blocks : by_sm) place_blocks(stamps, blocks, slots, timeline);
  timeline.occupants.resize(Timeline::rows * timeline.sms * timeline.slots, -1);
  const auto row_at = [&](double time) {
    return std::min(static_cast<Count>(time / timeline.cycles * Timeline::rows), Timeline::rows - 1);
  };
  for (const std::vector<std::int32_t>& blocks : by_sm) {
    for (const std::int32_t block : blocks) {
      const Timeline::Stay& stay = timeline.stays[block];
      for (Count row = row_at(stay.start); row <= row_at(stay.end); ++row)
        timeline.occupants[(row * timeline.sms + stay.sm) * timeline.slots + stay.slot] = block;
    }
  }
  return timeline;
}

}  // namespace gridscope
