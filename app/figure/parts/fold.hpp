#pragma once

// A fold chooses which threads and elements a one-dimensional diagram shows. The rest become "…", as in a textbook.

#include <set>
#include <vector>

#include "app/figure/figure_data.hpp"

namespace gridscope {

/// Cuts [first, end) into a range for each number in `shown`, and one for each run between those.
std::vector<Range> folded(const std::set<Count>& shown, Count first, Count end);

/// This is one block with its threads. If it has no threads, it is a run of blocks that are folded away.
struct FoldedBlock {
  Range blocks;
  std::vector<Range> threads;
};

/// The lengths are in units, at the diagram's natural size.
struct FoldMeasures {
  double cell;
  double padding;
  double gap;
  double folded_blocks;
  double narrowest_block;
  /// The diagram may shrink this far to show a key thread, or to avoid folding.
  double smallest_scale = 0.74;
  /// Key threads are left out while they would give away the answer to a question.
  bool with_key_threads = true;

  double width_of(const FoldedBlock& block) const;
  double width_of(const std::vector<FoldedBlock>& blocks) const;
};

/// Shows the key threads and `also` first, and then as many more as fit in `room`. Only blocks with detail are opened.
std::vector<FoldedBlock> fold_threads(const FigureData& figure_data, std::optional<Count> also,
                                      const FoldMeasures& measures, double room);

}  // namespace gridscope
