#pragma once

#include "app/engine/cpu/watch/observer.hpp"

namespace gridscope {

/// Between two barriers, most shared arrays are only read, or each grain has one thread. A screen sees that quickly,
/// and holds the accesses back in case it turns out otherwise.
class SharedScreen {
 public:
  SharedScreen(Count grains, int grain_bytes) : grains_(grains), grain_bytes_(grain_bytes) {}

  void begin_interval();
  /// Returns false if the access must be followed in full. So must those before it then, and all later ones.
  bool holds_back(const cpu::ObservedAccess& access, Count first_in_block);
  /// Calls `follow` with each access that has been held back, and holds none back for the rest of the interval.
  void let_through(const auto& follow) {
    for (const Held& each : held_)
      follow({*each.instruction, each.kind, each.first_thread, each.lanes, each.region, rows_[each.places], each.shift,
              rows_[each.values]});
    held_.clear();
    is_open_ = true;
  }

 private:
  struct Held {
    const Instruction* instruction;
    record::Access kind;
    Count first_thread;
    Count first_in_block;
    cpu::LaneMask lanes;
    record::Region region;
    /// These are the rows of the places, and of a write's values.
    std::size_t places;
    std::size_t values;
    Count shift;
    Count edition;
  };
  /// This is what has touched a grain in one interval. From the top, it has the interval, the first thread, and a byte
  /// in which bit n stands for the `record::Access` n, and bit 0 for a second thread.
  using Grain = std::uint64_t;

  /// Returns false if the access may race.
  bool mark(const Held& access);

  std::vector<Grain> grains_;
  int grain_bytes_;
  std::uint32_t interval_ = 0;
  std::vector<Held> held_;
  std::vector<cpu::Lanes> rows_;
  /// This many of the held accesses have been marked. Reads need not be until something writes.
  std::size_t marked_ = 0;
  bool is_open_ = false;
};

}  // namespace gridscope
