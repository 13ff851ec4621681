#pragma once

#include <algorithm>
#include <optional>

#include "app/base/dim3.hpp"
#include "app/base/geometry.hpp"

namespace gridscope {

/// A spot is a column and a row of a plane.
struct Spot {
  Count x;
  Count y;
  constexpr Count operator[](int axis) const { return axis == 0 ? x : y; }
};

/// A tiling says where threads or elements lie when they are set out flat. They fill a volume of tiles, whose z slices
/// are set out in rows. For threads a tile is a block, and an array is one tile.
struct Tiling {
  Dim3 tile;
  Dim3 tiles;
  /// There are this many threads or elements, so the last places may be empty.
  Count count = 0;
  Count slices_across = 1;

  Dim3 size() const { return {tile.x * tiles.x, tile.y * tiles.y, tile.z * tiles.z}; }
  Count slices_down() const { return ceil_div(size().z, slices_across); }
  Count width() const { return size().x * slices_across; }
  Count height() const { return size().y * slices_down(); }

  Dim3 position_of(Count number) const;
  Count number_at(const Dim3& position) const;
  Spot spot_of(const Dim3& position) const;
  Spot spot_of(Count number) const { return spot_of(position_of(number)); }
  std::optional<Count> number_at(const Spot& spot) const;
};

/// Returns the gap between slices along an axis of a box, in units. The gap between high rows holds a label.
constexpr double slice_gap(int axis, double room, Count slices) {
  const double pitch = room / real(slices);
  return axis == 1 && pitch >= 34 ? std::min(24.0, pitch * 0.4) : std::min(12.0, pitch * 0.16);
}

}  // namespace gridscope
