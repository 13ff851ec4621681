#pragma once

// A launch's threads as boxes in space, and their projection.

#include <array>
#include <vector>

#include "app/figure/plane/plane.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

/// One side of a box of threads, facing the viewer.
struct Face {
  /// The axis that it is square to, and the two that it runs along.
  int normal;
  std::array<int, 2> along;
  /// The box. Along `normal`, only the layer on this side.
  std::array<Range, axes> cells;
  /// Where the corner of its first cell is seen.
  Point corner;

  /// The cell `u` and `v` steps along the face's two axes, and the range of such steps.
  Dim3 cell(Count u, Count v) const;
  Box steps() const;
};

class Solid {
 public:
  Solid(const Tiling& tiling, const Orbit& orbit, const Camera& camera, const Box& box);

  /// Whether it is divided into its blocks along every axis.
  bool divided() const { return divided_; }
  double zoom() const { return zoom_; }
  double largest_zoom() const { return largest_zoom_; }
  /// The camera's centre, kept within the solid.
  Point centre() const { return centre_; }

  /// How one cell's edge along this axis is seen.
  Point step(int axis) const { return steps_[axis]; }
  /// The same in direction only, as for a unit cube.
  Point direction(int axis) const { return directions_[axis]; }
  /// Whether the side with the higher coordinate is nearer the viewer.
  bool far_end_is_near(int axis) const { return high_is_near_[axis]; }
  /// Where the low corner of a cell is seen.
  Point corner_of(const Dim3& cell) const;
  /// The steps along a face that lead to a point, or into a box. Nothing if it is seen edge-on or misses the box.
  std::optional<Point> steps_to(const Face& face, const Point& at) const;
  std::optional<Box> steps_within(const Face& face, const Box& box) const;
  /// Back to front.
  const std::vector<Face>& faces() const { return faces_; }

 private:
  /// A stretch of one axis that no gap or cut divides.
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
