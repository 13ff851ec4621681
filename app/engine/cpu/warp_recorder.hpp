#pragma once

// The CPU engine's counterpart of kernels/recorder.cu.

#include <array>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "app/engine/cpu/instructions/vectors.hpp"
#include "app/engine/engine.hpp"

namespace gridscope::cpu {

/// The launch-wide counts of one worker.
struct Totals {
  explicit Totals(std::size_t conditions) : tallies(conditions), divergent_warps(conditions) {}
  /// All but `prints` and `requests`.
  void add_to(Summary& summary) const;

  std::vector<record::ConditionTally> tallies;
  std::vector<Count> divergent_warps;
  std::array<record::Fault, record::fault_slots> faults{};
  /// Without columns if they are not counted.
  RequestTable requests;
  Count printf_calls = 0;
  /// They include the worker's first `max_printed` calls. No call from `print_limit` on can be one of those.
  std::vector<PrintCall> prints;
  std::uint64_t print_limit = std::numeric_limits<std::uint64_t>::max();
};

/// What all workers write to.
struct SharedOutput {
  Detail detail;
  /// The flags of each thread, and 1 for each divergent warp. Both are empty in a run that keeps no summary.
  ZeroedArray<record::ThreadFlags> threads;
  ZeroedArray<std::uint8_t> divergent;
  /// Each worker counts in a copy of its own.
  RequestTable requests;
};

/// Where in the launch a warp is.
struct WarpPlace {
  Count block;
  Dim3 block_idx;
  /// Within its block.
  int warp;
  /// How many of its lanes hold a thread.
  int width;
  /// The place of the block's first thread in the detail, if it has one.
  std::optional<Count> detail;
};

/// Records one warp at a time.
class WarpRecorder {
 public:
  WarpRecorder(const Launch& launch, SharedOutput& output, Totals& totals);

  void begin(const WarpPlace& place);
  void end();

  /// The numbers of the first thread of the block and of the warp.
  Count block_start() const { return block_start_; }
  Count warp_start() const { return warp_start_; }
  bool detailed() const { return detail_ >= 0; }
  RequestTable& requests() { return totals_.requests; }

  void variable(const Instruction& probe, LaneMask active, const Lanes& values);
  void comparison(const Instruction& probe, LaneMask active, LaneMask holds, const Lanes& a, const Lanes& b);
  void condition(const Instruction& probe, LaneMask active, LaneMask holds);
  void barrier(LaneMask lanes, int line);
  void print(int lane, int line, std::string_view message);
  void flag(LaneMask lanes, record::ThreadFlags flags) {
    for_each_lane(flags, [&](int bit) { flagged_[bit] |= lanes; });
  }
  void fault(int lane, record::FaultSlot slot, int line, std::uint64_t address = 0,
             record::Access access = record::Access::none);
  /// Only for a detailed warp.
  void event(int lane, const record::Event& event);

 private:
  /// The results that the warp's threads have had for one condition.
  struct History {
    /// Each of them has had all of `results`.
    LaneMask leaders = all_lanes;
    /// How many each of the others has had.
    std::array<std::uint32_t, record::warp_size> evaluations{};
    /// For each k, the k-th result of the first thread to get that far.
    std::vector<std::uint8_t> results;
    bool diverged = false;

    void add(LaneMask active, LaneMask holds);
  };
  /// The last condition that some lanes have evaluated, and those of them for which it held.
  struct LastCondition {
    std::uint32_t site;
    LaneMask lanes;
    LaneMask holds;
  };

  LaneMask with(record::ThreadFlags flag) const { return flagged_[std::countr_zero(flag)]; }
  void write_flags();

  const Launch& launch_;
  const Vectors& vectors_ = vectors();
  SharedOutput& output_;
  Totals& totals_;
  WarpPlace place_{};
  Count block_start_ = 0;
  Count warp_start_ = 0;
  /// The place of lane 0 in the detail, or -1.
  Count detail_ = -1;
  /// For each bit of `ThreadFlags`, the lanes that have it.
  std::array<LaneMask, 8> flagged_{};
  std::vector<LastCondition> last_conditions_;
  std::array<LaneMask, axes> index_seen_{};
  /// Only for the lanes that have the flag `printed`.
  std::array<Count, record::warp_size> printf_calls_{};
  std::vector<History> histories_;
  std::vector<std::pair<record::FaultSlot, LaneMask>> faulted_;
};

}  // namespace gridscope::cpu
