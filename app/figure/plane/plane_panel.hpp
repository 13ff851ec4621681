#pragma once

// A plane panel shows every thread or every element, and can be zoomed from the whole to one cell.

#include <array>

#include "app/figure/layout.hpp"

namespace gridscope {

/// This margin is left of a plane and above it, for the labels of its axes.
inline constexpr double plane_margin = 22;
/// The rim is right of a plane and below it. A thin edge of marked cells is thickened into it.
inline constexpr double plane_rim = 4;
/// Beyond the rim of a grid of blocks, this room is for the names of its axes.
inline constexpr double axis_name_room = 14;
inline constexpr double largest_fitted_cell = 120;

struct PlaneFit {
  Item::Kind kind;
  /// `shown` is null for the threads. These two are valid only while the figure is being laid out.
  const ShownArray* shown;
  const Plane* plane;
  /// `outer` includes the margins, and `box` does not.
  Box outer;
  Box box;
  std::array<Ruler, 2> rulers;
  /// This many cell widths must be in view at zoom 1. That is more than the plane if the data's edge lies beyond it.
  Point extent;
  /// `square` is the side of the largest square cell that fits. `cell` differs from it where a thin plane is stretched.
  double square = 0;
  Point cell;
  /// This is the size of the data, if its edge can be drawn over the threads.
  std::optional<Dim3> data_edge;
};

/// A frame is a fitted plane as a camera sees it.
struct PlaneFrame {
  PlaneFrame(PlaneFit fitted, const Camera& camera);

  PlaneFit fit;
  double zoom;
  Point cell;
  /// The first cell's corner may be far outside the box.
  Point corner;

  Interval interval(int axis, Count begin, Count end) const;
  Box box_of(const Spot& first, Count columns = 1, Count rows = 1) const;
  /// Returns the stretch of the ruler that is in view, in cell widths.
  Interval visible(int axis) const;
};

/// Fits an array's plane, or the plane of the threads if `shown` is null.
PlaneFit fit_plane(const ViewContext& context, const ShownArray* shown, const Box& box,
                   double largest_cell = largest_fitted_cell);

/// Cells have labels only if they are large enough.
enum class CellLabels : std::uint8_t { hidden, shown };

/// Draws the plane and adds its panel.
CellLabels draw_plane(ViewContext& context, const PlaneFit& fit, std::optional<CameraId> camera);

/// Draws the cells around a thread or an element of the main array, large enough to read.
void draw_close_up(ViewContext& context, const Item& item, const Box& box);

}  // namespace gridscope
