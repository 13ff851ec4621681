#pragma once

#include "app/analysis/order/history.hpp"
#include "app/analysis/order/race_check.hpp"
#include "app/engine/cpu/watch/observer.hpp"
#include "app/platform/zeroed_array.hpp"

namespace gridscope {

inline constexpr std::uint64_t all_bytes = ~std::uint64_t{0};

/// This is what is known so far of how a kernel uses an array.
struct FollowedLayout {
  /// No access has fewer bytes.
  int grain;
  /// Bit n says that byte n of an element may be written. Reads of a struct's other members cannot race.
  std::uint64_t written_bytes = all_bytes;
};

/// The observers of one run share this.
struct RaceSearch {
  /// An observer throws this if it is out of time or memory.
  struct GivenUp : std::exception {};
  /// An observer throws this if an access does not fit its array's layout. The run must start again with the new one.
  struct WrongLayout : std::exception {
    WrongLayout(std::size_t position, FollowedLayout better) : array(position), layout(better) {}
    std::size_t array;
    FollowedLayout layout;
  };

  const Trace& trace;
  const Counts& counts;
  std::vector<FollowedLayout> layouts;
  std::chrono::steady_clock::time_point deadline;
  /// Each observer may use this much memory.
  Count most_bytes;
  /// For each array, this says of each element whether threads race on it.
  std::vector<ZeroedArray<bool>> racy;
};

/// Follows one worker's blocks through a run, for races. Of global memory it follows only the elements that the trace
/// shows to be contested.
class RaceObserver final : public cpu::Observer {
 public:
  explicit RaceObserver(RaceSearch& search);

  std::unique_ptr<cpu::BlockObserver> new_block_observer() override;
  /// There is an entry for each array. Each racy element is counted by only one observer.
  const std::vector<ArrayRaces>& seen() const { return seen_; }

 private:
  class Block;

  void note(std::size_t array, Count grain, const PastAccess& current, const Rivalry& rivalry);

  RaceSearch& search_;
  const Launch& launch_;
  std::array<std::size_t, record::region_count> array_in_{};
  Releases releases_;
  Histories histories_;
  /// Each contested global array has a list for each grain.
  std::vector<ZeroedArray<Histories::List>> global_lists_;
  std::vector<ArrayRaces> seen_;
};

}  // namespace gridscope
