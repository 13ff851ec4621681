#pragma once

// A solid is a launch's threads as boxes in space, projected onto the figure.

#include <array>
#include <vector>

#include "app/figure/plane/plane.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

/// A face is a side of a box of threads that faces the viewer.
struct Face {
  /// The face is square to the axis `normal`, and runs along the other two.
  int normal;
  std::array<int, 2> along;
  /// These are the box's cells. Along `normal` they are only the layer on this side.
  std::array<Range, axes> cells;
  /// The corner of the face's first cell is seen at this point.
  Point corner;

  /// `cell` is the cell `u` and `v` steps along the face's two axes, and `steps` is the range of such steps.
  Dim3 cell(Count u, Count v) const;
  Box steps() const;
};

class Solid {
 public:
  Solid(const Tiling& tiling, const Orbit& orbit, const Camera& camera, const Box& box);

  /// Returns whether the solid is divided into its blocks along every axis.
  bool divided() const { return divided_; }
  double zoom() const { return zoom_; }
  double largest_zoom() const { return largest_zoom_; }
  /// Returns the camera's centre, kept within the solid.
  Point centre() const { return centre_; }

  /// Returns one cell's edge along this axis, as it is seen.
  Point step(int axis) const { return steps_[axis]; }
  /// Returns a unit cube's edge along this axis, as it is seen.
  Point direction(int axis) const { return directions_[axis]; }
  /// Returns whether the side with the higher coordinate is nearer the viewer.
  bool high_end_is_near(int axis) const { return high_is_near_[axis]; }
  /// Returns where the low corner of a cell is seen.
  Point corner_of(const Dim3& cell) const;
  /// These return the steps along a face that lead to a point, or into a box. They return nothing if the face is seen
  /// edge-on or misses the box.
  std::optional<Point> steps_to(const Face& face, const Point& at) const;
  std::optional<Box> steps_within(const Face& face, const Box& box) const;
  /// The faces are in order from back to front.
  const std::vector<Face>& faces() const { return faces_; }

 private:
  /// A segment is a stretch of one axis that no gap or cut divides.
  struct Segment {
    Range cells;
    bool cut;
  };

  std::vector<Segment> segments(int axis, const Tiling& tiling, double cut_away) const;
  void find_faces(const std::array<std::vector<Segment>, axes>& all);

  bool divided_ = true;
  double zoom_ = 1;
  double largest_zoom_ = 1;
  Point centre_;
  std::array<Ruler, axes> rulers_;
  std::array<bool, axes> split_{};
  std::array<bool, axes> high_is_near_{};
  std::array<Point, axes> directions_;
  std::array<Point, axes> steps_;
  Point origin_;
  std::vector<Face> faces_;
};

}  // namespace gridscope
