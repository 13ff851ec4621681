// These functions find the warps, and the lanes in them, that go different ways.
#pragma once

#include "app/trace/trace.hpp"

namespace gridscope {

/// A split holds the results of a warp's lanes at their `turn`-th evaluation of one condition. Bit n stands for lane n.
struct Split {
  std::size_t condition;
  Count turn;
  std::uint32_t lanes = 0;
  std::uint32_t holds = 0;

  bool diverges() const { return holds != 0 && holds != lanes; }
};

/// Returns the warp's splits, ordered by condition and then by turn, as far as the trace has detail.
std::vector<Split> splits_of(const Trace& trace, Count warp);

/// Returns the first divergent warp from `warp` on, or else from the start.
std::optional<Count> next_divergent_warp(const Trace& trace, Count warp = 0);
/// Returns the last divergent warp before `warp`, or else the last of all.
std::optional<Count> previous_divergent_warp(const Trace& trace, Count warp);

/// Counts the warps whose threads diverge and are then all filtered.
Count count_idle_divergent(const Trace& trace, const std::stop_token& stop);

}  // namespace gridscope
