// Where and when a launch's blocks run.
#pragma once

#include "app/analysis/hardware/occupancy.hpp"

namespace gridscope {

/// What the blocks of one launch on a GPU noted. Each SM has a clock of its own, so its times count from its first
/// block.
struct Timeline {
  struct Stay {
    float start;
    float end;
    std::uint16_t sm;
    /// A place on the SM that no other block has meanwhile.
    std::uint16_t slot;
    /// How many blocks that place has had before.
    std::uint32_t wave;
  };
  static constexpr Count rows = 180;

  /// By block, in cycles.
  std::vector<Stay> stays;
  int sms = 0;
  int slots = 0;
  double cycles = 1;
  /// When the last block starts.
  double last_start = 0;
  /// For each of `rows` equal spans of time, each SM and each slot: the last block to be there then, or -1.
  std::vector<std::int32_t> occupants;

  Count occupant(Count row, Count sm, Count slot) const { return occupants[(row * sms + sm) * slots + slot]; }
};

/// The timeline has at least this many SMs and slots.
Timeline timeline_of(std::span<const BlockStamp> stamps, int sms, int slots);

struct Schedule {
  CardChoice choice = CardChoice::own;
  Card card;
  int registers = 0;
  /// Of a block, static and dynamic.
  Count shared_bytes = 0;
  Occupancy occupancy;
  /// The occupancy of blocks of 1, 2, … 32 warps.
  std::vector<double> by_warps;
  /// Empty for the model, in which all blocks take equally long and are dealt out in turn.
  std::optional<Timeline> measured;
  /// Why it is a model though the launch ran on this card.
  std::string why_model;

  /// The blocks of one wave.
  Count capacity() const { return Count{card.sms} * occupancy.blocks; }
};

}  // namespace gridscope
