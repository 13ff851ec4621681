#pragma once

#include <vector>

#include "app/draw/figure.hpp"

namespace gridscope {

/// A ruler places cells along one axis, in groups with gaps between them: warps within blocks within slices. Distances
/// are in cell widths. They are doubles, so the last of 2^40 cells is placed as exactly as the first.
class Ruler {
 public:
  struct Level {
    Count period;
    double gap;
  };

  Ruler() = default;
  /// `levels` go from the innermost group outwards. Each level starts again inside every group of the next.
  Ruler(Count cells, std::vector<Level> levels);

  Count cells() const { return cells_; }
  double start_of(Count cell) const;
  double length() const { return length_of(cells_); }
  /// Returns the length of the first `count` cells, which may be more than there are.
  double length_of(Count count) const { return count > 0 ? start_of(count - 1) + 1 : 0; }
  /// Returns the cell at `distance`, or the cell before the gap that is there. It may lie past the last cell.
  Count cell_at(double distance) const;

  /// These two take positions with a fraction: 2.5 is the middle of cell 2.
  double distance_to(double position) const;
  double position_at(double distance) const;

  /// Returns bins for the cells within `visible`, where a cell is `scale` units long. A cell that can be seen has its
  /// own bin. Smaller cells share a bin of about two units, which never crosses a gap that can be seen.
  std::vector<Range> bins(Interval visible, double scale) const;
  /// Returns where the bins lie if distance 0 is at `offset`. Gaps too narrow to see are closed.
  std::vector<Interval> intervals(const std::vector<Range>& bins, double scale, double offset) const;

 private:
  Range bin_around(Count cell, double scale) const;

  Count cells_ = 0;
  std::vector<Level> levels_;
  /// A level's pitch is the distance from one group's start to the next group's.
  std::vector<double> pitches_;
};

}  // namespace gridscope
