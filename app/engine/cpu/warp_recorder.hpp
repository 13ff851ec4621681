#pragma once

// The CPU engine's counterpart of kernels/recorder.cu.

#include <array>
#include <limits>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "app/engine/cpu/lanes.hpp"
#include "app/engine/engine.hpp"

namespace gridscope::cpu {

/// The launch-wide counts of one worker.
struct Totals {
  explicit Totals(std::size_t conditions) : tallies(conditions), divergent_warps(conditions) {}
  /// All but `prints`.
  void add_to(Summary& summary) const;

  std::vector<record::ConditionTally> tallies;
  std::vector<Count> divergent_warps;
  std::array<record::Fault, record::fault_slots> faults{};
  Count printf_calls = 0;
  /// They include the worker's first `max_printed` calls. No call from `print_limit` on can be one of those.
  std::vector<PrintCall> prints;
  std::uint64_t print_limit = std::numeric_limits<std::uint64_t>::max();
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
  WarpRecorder(const Launch& launch, Record& record, Totals& totals);

  void begin(const WarpPlace& place);
  void end();

  /// The numbers of the first thread of the block and of the warp.
  Count block_start() const { return block_start_; }
  Count warp_start() const { return warp_start_; }
  bool detailed() const { return detail_ >= 0; }

  void variable(const Instruction& probe, LaneMask active, const Lanes& values);
  void comparison(const Instruction& probe, LaneMask active, LaneMask holds, const Lanes& a, const Lanes& b);
  void condition(const Instruction& probe, LaneMask active, LaneMask holds);
  void barrier(LaneMask lanes, int line);
  void print(int lane, int line, std::string_view message);
  void flag(int lane, record::ThreadFlags flags) { flags_[lane] |= flags; }
  void fault(int lane, record::FaultSlot slot, int line, std::uint64_t address = 0,
             record::Access access = record::Access::none);
  /// Only for a detailed warp.
  void event(int lane, const record::Event& event);

 private:
  /// The results that the warp's threads have had for one condition.
  struct History {
    std::array<std::uint32_t, record::warp_size> evaluations{};
    /// For each k, the k-th result of the first thread to get that far.
    std::vector<std::uint8_t> results;
    bool diverged = false;
  };

  const Launch& launch_;
  Record& record_;
  Totals& totals_;
  WarpPlace place_{};
  Count block_start_ = 0;
  Count warp_start_ = 0;
  /// The place of lane 0 in the detail, or -1.
  Count detail_ = -1;
  std::array<record::ThreadFlags, record::warp_size> flags_{};
  /// The condition's number, doubled, plus its result.
  std::array<std::uint32_t, record::warp_size> last_condition_{};
  std::array<LaneMask, axes> index_seen_{};
  /// Only for the lanes that have the flag `printed`.
  std::array<Count, record::warp_size> printf_calls_{};
  std::vector<History> histories_;
  std::map<record::FaultSlot, LaneMask> faulted_;
};

}  // namespace gridscope::cpu
