#include "app/engine/cpu/parked_lanes.hpp"

namespace gridscope::cpu {

void ParkedLanes::park(int lane, std::uint32_t position, Request request) {
  lanes_ |= lane_bit(lane);
  positions_[lane] = position;
  requests_[lane] = request;
}

LaneMask ParkedLanes::take_complete(LaneMask live) {
  for (LaneMask left = lanes_; left != 0;) {
    const int lane = std::countr_zero(left);
    const LaneMask party = party_of(lane);
    left &= ~party;
    if ((requests_[lane].mask & live & ~party) != 0) continue;
    lanes_ &= ~party;
    return party;
  }
  return 0;
}

LaneMask ParkedLanes::take_hindmost() {
  int hindmost = std::countr_zero(lanes_);
  for_each_lane(lanes_, [&](int lane) { hindmost = positions_[lane] < positions_[hindmost] ? lane : hindmost; });
  const LaneMask party = party_of(hindmost);
  lanes_ &= ~party;
  return party;
}

LaneMask ParkedLanes::party_of(int lane) const {
  LaneMask party = 0;
  for_each_lane(lanes_, [&](int other) { party |= requests_[other] == requests_[lane] ? lane_bit(other) : 0; });
  return party;
}

}  // namespace gridscope::cpu
