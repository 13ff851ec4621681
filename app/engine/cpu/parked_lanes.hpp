#pragma once

#include <array>
#include <cstdint>

#include "app/engine/cpu/lanes.hpp"

namespace gridscope::cpu {

/// Parked lanes wait for other lanes of their warp at a collective instruction. Those with the same kind of instruction
/// and the same mask are a party.
class ParkedLanes {
 public:
  struct Request {
    std::uint32_t kind;
    LaneMask mask;
    bool operator==(const Request&) const = default;
  };

  bool empty() const { return lanes_ == 0; }
  void park(int lane, std::uint32_t position, Request request);
  /// Returns where the lane was last parked.
  std::uint32_t position_of(int lane) const { return positions_[lane]; }

  /// Removes and returns a party that has all the `live` lanes of its mask. Returns 0 if there is none.
  LaneMask take_complete(LaneMask live);
  /// Removes the party of the lane that is furthest behind.
  LaneMask take_hindmost();

 private:
  LaneMask party_of(int lane) const;

  LaneMask lanes_ = 0;
  std::array<std::uint32_t, record::warp_size> positions_{};
  std::array<Request, record::warp_size> requests_{};
};

}  // namespace gridscope::cpu
