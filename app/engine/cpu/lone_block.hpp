#pragma once

#include "app/engine/cpu/warp.hpp"

namespace gridscope::cpu {

/// A lone block is ready to be stepped from the arrays' initial contents. It leaves no record.
class LoneBlock {
 public:
  LoneBlock(const Program& program, const Launch& launch, Count block, const std::stop_token& stop);

  std::vector<Warp>& warps() { return warps_; }
  const std::vector<Warp>& warps() const { return warps_; }
  const RunContext& run() const { return run_; }
  /// Lets lanes go on that have yielded, or else those at a barrier. Returns whether the block passed a barrier.
  bool release();
  /// Returns a position in the launch's arrays.
  std::optional<std::size_t> users_array_in(record::Region region) const;
  /// Returns the bits of one of the element's numbers.
  std::uint64_t bits_of(const Array& array, Count element, Count part = 0) const;

 private:
  RunContext run_;
  MemoryBudget budget_;
  LaunchMemory common_;
  WorkerMemory memory_;
  std::vector<Footprint> footprints_ = std::vector<Footprint>(run_.decoded.footprints);
  SharedOutput output_;
  Totals totals_;
  std::vector<Warp> warps_;
};

}  // namespace gridscope::cpu
