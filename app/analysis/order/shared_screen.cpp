#include "app/analysis/order/shared_screen.hpp"

namespace gridscope {

void SharedScreen::begin_interval() {
  ++interval_;
  held_.clear();
  rows_.clear();
  marked_ = 0;
  is_open_ = false;
}

bool SharedScreen::holds_back(const cpu::ObservedAccess& access, Count first_in_block) {
  constexpr std::size_t most_held = 1 << 13;
  if (is_open_ || held_.size() == most_held || access.instruction.type.bytes() < grain_bytes_) return false;
  held_.push_back({&access.instruction, access.kind, access.first_thread, first_in_block, access.lanes, access.region,
                   rows_.size()});
  rows_.push_back(access.offsets);
  if (access.kind == record::Access::write) rows_.push_back(access.values);
  if (marked_ == 0 && access.kind == record::Access::read) return true;
  for (; marked_ < held_.size(); ++marked_) {
    if (mark(held_[marked_])) continue;
    held_.pop_back();
    return false;
  }
  return true;
}

bool SharedScreen::mark(const Held& access) {
  const auto bit_of = [](record::Access kind) { return 1U << static_cast<unsigned>(kind); };
  // The bit of a write is higher than these two together.
  const unsigned read_and_update = bit_of(record::Access::read) | bit_of(record::Access::atomic);
  const int shift = std::countr_zero(static_cast<unsigned>(grain_bytes_));
  const int count = access.instruction->type.bytes() >> shift;
  const cpu::Lanes& offsets = rows_[access.row];
  bool may_race = false;
  cpu::for_each_lane(access.lanes, [&](int lane) {
    const auto thread = static_cast<std::uint16_t>(access.first_in_block + lane);
    for (Grain& grain : std::span(grains_).subspan(offsets[lane] >> shift, count)) {
      if (grain.interval != interval_) grain = {interval_, thread};
      grain.kinds |= bit_of(access.kind);
      grain.has_several = grain.has_several || grain.thread != thread;
      may_race = may_race || (grain.has_several && grain.kinds >= read_and_update);
    }
  });
  return !may_race;
}

}  // namespace gridscope
