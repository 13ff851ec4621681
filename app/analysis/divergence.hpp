// Which warps, and which of their lanes, go different ways.
#pragma once

#include "app/trace/trace.hpp"

namespace gridscope {

/// What a warp's lanes made of one condition, each on its `turn`-th evaluation of it. Bit n stands for lane n.
struct Split {
  std::size_t condition;
  Count turn;
  std::uint32_t lanes = 0;
  std::uint32_t holds = 0;

  bool diverges() const { return holds != 0 && holds != lanes; }
};

/// By condition, then by turn, as far as the trace has detail.
std::vector<Split> splits_of(const Trace& trace, Count warp);

/// The first divergent warp from `warp` on, or else from the start.
std::optional<Count> next_divergent_warp(const Trace& trace, Count warp = 0);
/// The last one ahead of `warp`, or else the last of all.
std::optional<Count> previous_divergent_warp(const Trace& trace, Count warp);

/// The warps whose threads diverge and are then all filtered.
Count count_idle_divergent(const Trace& trace, const std::stop_token& stop);

}  // namespace gridscope
