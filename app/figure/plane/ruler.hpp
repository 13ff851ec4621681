#pragma once

#include <vector>

#include "app/draw/figure.hpp"

namespace gridscope {

/// Where cells lie along one axis, in cell widths, when they come in groups with gaps between: warps within blocks
/// within slices. Distances are doubles, so the last of 2^40 cells is placed as exactly as the first.
class Ruler {
 public:
  struct Level {
    Count period;
    double gap;
  };

  Ruler() = default;
  /// `levels` go from the innermost group out. Each starts afresh inside the next.
  Ruler(Count cells, std::vector<Level> levels);

  Count cells() const { return cells_; }
  double start_of(Count cell) const;
  double length() const { return length_of(cells_); }
  /// The length of the first `count` cells, which may be more than there are.
  double length_of(Count count) const { return count > 0 ? start_of(count - 1) + 1 : 0; }
  /// The cell that is at `distance`, or ahead of the gap that is. It may lie past the last.
  Count cell_at(double distance) const;

  /// The same two for positions with a fraction: 2.5 is the middle of cell 2.
  double distance_to(double position) const;
  double position_at(double distance) const;

  /// Bins that cover the cells within `visible`, where a cell is `scale` units long: a cell each if those can be seen,
  /// else as many as make about two units, never across a gap that could be.
  std::vector<Range> bins(Interval visible, double scale) const;
  /// Where the bins lie if distance 0 is at `offset`. Gaps too narrow to see are closed.
  std::vector<Interval> intervals(const std::vector<Range>& bins, double scale, double offset) const;

 private:
  Range bin_around(Count cell, double scale) const;

  Count cells_ = 0;
  std::vector<Level> levels_;
  /// For each level, from one group's start to the next's.
  std::vector<double> pitches_;
};

}  // namespace gridscope
