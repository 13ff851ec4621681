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
  // In a loop, one of the last few accesses mostly has the same places.
  constexpr std::size_t most_compared = 4;
  const auto recent = std::span(held_).last(access.edition == 0 ? 0 : std::min(held_.size(), most_compared));
  const auto alike = std::ranges::find_if(recent, [&](const Held& each) {
    return each.instruction == &access.instruction && each.edition == access.edition;
  });
  const std::size_t places = alike != recent.end() ? alike->places : rows_.size();
  if (alike == recent.end()) rows_.push_back(access.places);
  if (access.kind == record::Access::write) rows_.push_back(access.values);
  held_.push_back({&access.instruction, access.kind, access.first_thread, first_in_block, access.lanes, access.region,
                   places, rows_.size() - 1, access.shift, access.edition});
  if (marked_ == 0 && access.kind == record::Access::read) return true;
  for (; marked_ < held_.size(); ++marked_) {
    if (mark(held_[marked_])) continue;
    held_.pop_back();
    return false;
  }
  return true;
}

bool SharedScreen::mark(const Held& access) {
  constexpr auto bit_of = [](record::Access kind) { return Grain{1} << static_cast<unsigned>(kind); };
  // The bit of a write is higher than these two together.
  constexpr Grain read_and_update = bit_of(record::Access::read) | bit_of(record::Access::atomic);
  constexpr int thread_shift = 8;
  constexpr int interval_shift = 32;
  const int shift = std::countr_zero(static_cast<unsigned>(grain_bytes_));
  const cpu::Lanes& places = rows_[access.places];
  const Grain start = Grain{interval_} << interval_shift;
  const Grain kind = bit_of(access.kind);
  Grain* const grains = grains_.data();
  Grain most_shared = 0;
  for (int part = 0; part < access.instruction->type.bytes() >> shift; ++part) {
    cpu::for_each_lane(access.lanes,
                       [&, moved = access.shift, first = start + (access.first_in_block << thread_shift)](int lane) {
                         Grain& grain = grains[((places[lane] + moved) >> shift) + part];
                         const Grain own = first + (Grain{static_cast<unsigned>(lane)} << thread_shift);
                         const Grain before = grain < start ? own : grain;
                         grain = before | kind | ((before ^ own) >> thread_shift != 0 ? 1 : 0);
                         most_shared = std::max(most_shared, (grain & 1) * static_cast<std::uint8_t>(grain));
                       });
  }
  return most_shared < read_and_update;
}

}  // namespace gridscope
