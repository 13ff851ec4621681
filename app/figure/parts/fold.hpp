#pragma once

// Chooses which threads and elements a one-dimensional diagram shows, and folds the rest into "…" as a textbook does.

#include <set>
#include <vector>

#include "app/figure/figure_data.hpp"

namespace gridscope {

/// [0, count) from `first` on, as the numbers in `shown`, one each, and the runs between them.
std::vector<Range> folded(const std::set<Count>& shown, Count first, Count end);

/// One block with its threads, or, with no threads, a run of blocks that are folded away.
struct FoldedBlock {
  Range blocks;
  std::vector<Range> threads;
};

/// In units, at the diagram's natural size.
struct FoldMeasures {
  double cell;
  double padding;
  double gap;
  double folded_blocks;
  double narrowest_block;
  /// How far the diagram may shrink to show a landmark, or to need no folding at all.
  double smallest_scale = 0.74;
  /// Where the threads change from one kind to another is the answer to a question that may be open.
  bool with_key_threads = true;

  double width_of(const FoldedBlock& block) const;
  double width_of(const std::vector<FoldedBlock>& blocks) const;
};

/// The landmarks and `also` first, then as much more as fits in `room`. Only blocks with detail are opened.
std::vector<FoldedBlock> fold_threads(const FigureData& figure_data, std::optional<Count> also,
                                      const FoldMeasures& measures, double room);

}  // namespace gridscope
