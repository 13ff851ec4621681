#pragma once

#include <string>

#include "app/analysis/tiles/block_flow.hpp"

namespace gridscope {

struct SumPart {
  std::string text;
  /// A number that was read has its holding.
  std::optional<HoldingId> holding;
};

/// Writes out how the followed thread computes a value, with its numbers: "32 + 3×1 + 1×3". A part that was computed
/// before `first_interval` is given as its result. Of a sum with more than `most_terms`, the middle is left out.
std::vector<SumPart> worked_sum(const FlowTrace& trace, ValueId value, int first_interval, std::size_t most_terms);

}  // namespace gridscope
