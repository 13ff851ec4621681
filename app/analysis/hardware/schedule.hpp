// These types say where and when a launch's blocks run.
#pragma once

#include "app/analysis/hardware/occupancy.hpp"

namespace gridscope {

/// A timeline holds the times that the blocks of one launch noted on a GPU. Each SM has a clock of its own, so its
/// times count from its first block.
struct Timeline {
  struct Stay {
    float start;
    float end;
    std::uint16_t sm;
    /// A slot is a place on the SM that holds one block at a time.
    std::uint16_t slot;
    /// This counts the blocks that the slot has held before.
    std::uint32_t wave;
  };
  static constexpr Count rows = 180;

  /// There is a stay for each block. Its times are in cycles.
  std::vector<Stay> stays;
  int sms = 0;
  int slots = 0;
  double cycles = 1;
  /// The last block starts at this time.
  double last_start = 0;
  /// For each of `rows` equal spans of time, each SM and each slot, this holds the last block that was there, or -1.
  std::vector<std::int32_t> occupants;

  Count occupant(Count row, Count sm, Count slot) const { return occupants[(row * sms + sm) * slots + slot]; }
};

/// The timeline has at least this many SMs and slots.
Timeline timeline_of(std::span<const BlockStamp> stamps, int sms, int slots);

struct Schedule {
  CardChoice choice = CardChoice::own;
  Card card;
  int registers = 0;
  /// This is one block's shared memory, static and dynamic.
  Count shared_bytes = 0;
  Occupancy occupancy;
  /// These values are the occupancy of blocks of 1, 2, … 32 warps.
  std::vector<double> by_warps;
  /// There is no timeline for the model, in which all blocks take equally long and are dealt out in turn.
  std::optional<Timeline> measured;
  /// This says why the schedule is a model, although the launch ran on this card.
  std::string why_model;

  /// Returns the number of blocks in one wave.
  Count capacity() const { return Count{card.sms} * occupancy.blocks; }
};

}  // namespace gridscope
