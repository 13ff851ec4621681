// These types compare block shapes for one kernel and one size of data.
#pragma once

#include <algorithm>

#include "app/analysis/hardware/accesses.hpp"
#include "app/analysis/hardware/occupancy.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

struct ShapeResult {
  /// The fault says why the shape is no candidate, such as the kind of its first error or warning.
  std::string fault;

  /// These are shares of all threads, and of all warps.
  double filtered = 0;
  double divergent = 0;
  Count divergent_warps = 0;
  AccessTotals accesses;
  double occupancy = 0;
  /// This is the time of the plain kernel on a GPU.
  std::optional<double> seconds;

  bool operator==(const ShapeResult&) const = default;
};

struct ShapeRow {
  Shape block;
  GridChoice grid;
  /// The result is empty until the shape has been run.
  std::optional<ShapeResult> result;
};

struct ShapeTable {
  CardChoice choice = CardChoice::own;
  Card card;
  /// The card is real if it is this computer's GPU, and not a model.
  bool real = false;
  /// This says why the launch's own block has no time, although the card is real.
  std::string why_untimed;
  std::vector<ShapeRow> rows;

  bool complete() const {
    return std::ranges::all_of(rows, [](const ShapeRow& row) { return row.result.has_value(); });
  }
  /// Returns the quickest row. Without times, it returns the row that looks best by its counts.
  const ShapeRow* best() const;
};

/// Returns the scene's block and the usual shapes with as many axes, ordered by size. None has a result yet.
std::vector<ShapeRow> candidate_shapes(const Scene& scene, const Launch& launch);

}  // namespace gridscope
