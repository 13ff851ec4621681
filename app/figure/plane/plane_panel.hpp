#pragma once

// Every thread, or every element, as a lattice that can be zoomed from the whole to one cell.

#include <array>

#include "app/figure/layout.hpp"

namespace gridscope {

/// Left of and above a plane, for the labels of its axes.
inline constexpr double plane_margin = 22;
/// Right of it and below it, where a thin edge of marked cells is drawn thicker.
inline constexpr double rim = 4;
inline constexpr double largest_fitted_cell = 120;

/// A plane fitted into a box.
struct PlaneFit {
  Item::Kind kind;
  /// Null for the threads. These two are valid only while the figure is being laid out.
  const ShownArray* shown;
  const Plane* plane;
  /// With the margins, and without.
  Box outer;
  Box box;
  std::array<Ruler, 2> rulers;
  /// What must be in view at zoom 1, in cell widths. It is more than the plane where the data's edge lies beyond it.
  Point extent;
  /// The side of the largest square cell that fits, and the cell that is used: a lopsided plane is stretched.
  double square = 0;
  Point cell;
  /// The size of the data, where its edge can be drawn over the threads.
  std::optional<Dim3> data_edge;
};

/// A fitted plane as a camera sees it.
struct PlaneFrame {
  PlaneFrame(PlaneFit fitted, const Camera& camera);

  PlaneFit fit;
  double zoom;
  Point cell;
  /// Where the first cell's corner is, which may be far outside the box.
  Point corner;

  Interval interval(int axis, Count begin, Count end) const;
  Box box_of(const Spot& first, Count columns = 1, Count rows = 1) const;
  /// In cell widths along the ruler.
  Interval visible(int axis) const;
};

/// Of an array, or with none, of the threads.
PlaneFit fit_plane(const ViewContext& context, const ShownArray* shown, const Box& box,
                   double largest_cell = largest_fitted_cell);

/// Draws the plane and adds its panel. Returns whether the cells are large enough to have labels.
bool draw_plane(ViewContext& context, const PlaneFit& fit, std::optional<CameraId> camera);

/// The cells around a thread or an element of the main array, large enough to read.
void draw_close_up(ViewContext& context, const Item& item, const Box& box);

}  // namespace gridscope
