#pragma once

// This is the CPU engine's counterpart of kernels/device/recorder.cu.

#include <array>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "app/engine/cpu/instructions/vectors.hpp"
#include "app/engine/engine.hpp"

namespace gridscope::cpu {

/// These are the launch-wide counts of one worker.
struct Totals {
  explicit Totals(std::size_t conditions) : tallies(conditions), divergent_warps(conditions) {}
  /// Adds everything except `prints` and `requests`.
  void add_to(Summary& summary) const;

  std::vector<record::ConditionTally> tallies;
  std::vector<Count> divergent_warps;
  std::array<record::Fault, record::fault_slots> faults{};
  /// The table has no columns if requests are not counted.
  RequestTable requests;
  Count printf_calls = 0;
  /// These calls include the worker's first `max_printed` calls. No call from `print_limit` on can be one of those.
  std::vector<PrintCall> prints;
  std::uint64_t print_limit = std::numeric_limits<std::uint64_t>::max();
};

/// All workers write to this output.
struct SharedOutput {
  Detail detail;
  /// These arrays hold the flags of each thread, and 1 for each divergent warp. Both are empty in a run that keeps no
  /// summary.
  ZeroedArray<record::ThreadFlags> threads;
  ZeroedArray<std::uint8_t> divergent;
  /// Each worker counts in a copy of this table.
  RequestTable requests;
};

struct WarpPlace {
  Count block;
  Dim3 block_idx;
  /// The warp is counted within its block.
  int warp;
  /// This many of the warp's lanes hold a thread.
  int width;
  /// This is the place of the block's first thread in the detail, if the block has detail.
  std::optional<Count> detail;
};

/// Records one warp at a time.
class WarpRecorder {
 public:
  WarpRecorder(const Launch& launch, SharedOutput& output, Totals& totals);

  void begin(const WarpPlace& place);
  void end();

  /// These return the numbers of the first thread of the block and of the warp.
  Count block_start() const { return block_start_; }
  Count warp_start() const { return warp_start_; }
  bool detailed() const { return detail_ >= 0; }
  bool has_faulted() const { return !faulted_.empty(); }
  RequestTable& requests() { return totals_.requests; }
  void count_flops(int each, LaneMask lanes) {
    if (each > 0) totals_.requests.flops += Count{each} * count_lanes(lanes);
  }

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
  /// Gives each of the lanes an event, if the warp has detail. `event_of` is asked only for those that can be kept.
  void events(LaneMask lanes, const auto& event_of) {
    if (!detailed()) return;
    count_unkept(lanes & full_);
    for_each_lane(lanes & ~full_, [&](int lane) { keep(lane, event_of(lane)); });
  }

 private:
  /// A history holds the results that the warp's threads have had for one condition.
  struct History {
    /// Each of these lanes has had all of `results`.
    LaneMask leaders = all_lanes;
    /// Each of the other lanes has had this many results.
    std::array<std::uint32_t, record::warp_size> evaluations{};
    /// Entry k is the k-th result of the first thread to get that far.
    std::vector<std::uint8_t> results;
    bool diverged = false;

    void add(LaneMask active, LaneMask holds);
  };
  /// This is the last condition that `lanes` have evaluated. It was true for the lanes in `holds`.
  struct LastCondition {
    std::uint32_t site;
    LaneMask lanes;
    LaneMask holds;
  };

  LaneMask with(record::ThreadFlags flag) const { return flagged_[std::countr_zero(flag)]; }
  /// A run for a watch or for the contents has neither a summary nor detail.
  bool keeps_anything() const { return output_.threads.size() > 0 || detailed(); }
  void write_flags();
  void keep(int lane, const record::Event& event);
  void count_unkept(LaneMask lanes) {
    if (lanes != unkept_lanes_) settle_unkept();
    unkept_lanes_ = lanes;
    ++unkept_;
  }
  void settle_unkept();

  const Launch& launch_;
  const Vectors& vectors_ = vectors();
  SharedOutput& output_;
  Totals& totals_;
  WarpPlace place_{};
  Count block_start_ = 0;
  Count warp_start_ = 0;
  /// This is the place of lane 0 in the detail, or -1.
  Count detail_ = -1;
  /// These lanes have no room for more events.
  LaneMask full_ = 0;
  /// Each of these lanes has had this many events that its header does not count yet.
  LaneMask unkept_lanes_ = 0;
  std::uint64_t unkept_ = 0;
  /// For each variable, these lanes have given it its first value.
  std::vector<LaneMask> assigned_;
  /// For each bit of `ThreadFlags`, this holds the lanes that have it.
  std::array<LaneMask, 8> flagged_{};
  std::vector<LastCondition> last_conditions_;
  std::array<LaneMask, axes> index_seen_{};
  /// An entry is valid only for a lane that has the flag `printed`.
  std::array<Count, record::warp_size> printf_calls_{};
  std::vector<History> histories_;
  std::vector<std::pair<record::FaultSlot, LaneMask>> faulted_;
};

}  // namespace gridscope::cpu
