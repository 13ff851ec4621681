// The same kernel and data under other blocks.
#pragma once

#include <algorithm>

#include "app/analysis/hardware/accesses.hpp"
#include "app/analysis/hardware/occupancy.hpp"
#include "app/scene/scene.hpp"

namespace gridscope {

/// What came of running one block shape.
struct ShapeResult {
  /// Why it is no candidate: "refused", or the kind of its first error or warning.
  std::string fault;

  /// Shares of all threads, and of all warps.
  double filtered = 0;
  double divergent = 0;
  Count divergent_warps = 0;
  AccessTotals accesses;
  double occupancy = 0;
  /// Of the plain kernel on a GPU.
  std::optional<double> seconds;

  bool operator==(const ShapeResult&) const = default;
};

struct ShapeRow {
  Shape block;
  GridChoice grid;
  /// Empty until its turn has come.
  std::optional<ShapeResult> result;
};

struct ShapeTable {
  CardChoice choice = CardChoice::own;
  Card card;
  /// Whether the card is the GPU itself.
  bool real = false;
  /// Why the launch's own block has no time, though it is.
  std::string why_untimed;
  std::vector<ShapeRow> rows;

  bool complete() const {
    return std::ranges::all_of(rows, [](const ShapeRow& row) { return row.result.has_value(); });
  }
  /// The quickest, or without times the one that looks best by its counts.
  const ShapeRow* best() const;
};

/// The usual shapes with as many axes as the scene's block, and that one, by size. None has a result.
std::vector<ShapeRow> candidate_shapes(const Scene& scene, const Launch& launch);

}  // namespace gridscope
