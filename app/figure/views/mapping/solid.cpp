#include "app/figure/views/mapping/solid.hpp"

#include <set>

namespace gridscope {
namespace {

/// More blocks than this along an axis are not pulled apart, because the gaps would hide more than they show.
constexpr Count most_blocks_apart = 8;
/// No side is drawn shorter than this share of the longest.
constexpr double thinnest_share = 0.12;
constexpr double largest_cube = 110;

}  // namespace

Solid::Solid(const Tiling& tiling, const Orbit& orbit, const Camera& camera, const Box& box) {
  // x runs to the right, y down and z away; the viewer has moved right by the yaw and up by the pitch.
  const double sin_yaw = std::sin(orbit.yaw);
  const double cos_yaw = std::cos(orbit.yaw);
  const double sin_pitch = std::sin(orbit.pitch);
  const double cos_pitch = std::cos(orbit.pitch);
  directions_ = {{{cos_yaw, sin_yaw * sin_pitch}, {0, cos_pitch}, {sin_yaw, -cos_yaw * sin_pitch}}};
  high_is_near_ = {sin_yaw > 0, sin_pitch < 0, cos_yaw < 0};

  const Dim3 size = tiling.size();
  const double longest = real(std::max({size.x, size.y, size.z}));
  std::array<double, axes> stretch{};
  double tile_length = 0;
  for (int axis = 0; axis < axes; ++axis) {
    stretch[axis] = std::max(1.0, longest * thinnest_share / real(size[axis]));
    split_[axis] = tiling.tiles[axis] <= most_blocks_apart;
    divided_ = divided_ && split_[axis];
    tile_length += real(tiling.tile[axis]) * stretch[axis] / axes;
  }
  Box seen;
  for (int axis = 0; axis < axes; ++axis) {
    const double apart = split_[axis] ? orbit.pulled_apart * tile_length / stretch[axis] : 0;
    rulers_[axis] = Ruler(size[axis], {{tiling.tile[axis], apart}});
    const Point edge = directions_[axis] * (rulers_[axis].length() * stretch[axis]);
    seen = {seen.left + std::min(edge.x, 0.0), seen.top + std::min(edge.y, 0.0), seen.right + std::max(edge.x, 0.0),
            seen.bottom + std::max(edge.y, 0.0)};
  }
  const double fitted = std::min({box.width() / seen.width(), box.height() / seen.height(), largest_cube});
  largest_zoom_ = std::max(1.0, 2 * largest_cube / fitted);
  zoom_ = std::clamp(camera.zoom, 1.0, largest_zoom_);
  for (const int axis : {0, 1}) {
    const double slack = seen.size()[axis] * fitted / 2 * (1 - 1 / zoom_);
    centre_[axis] = std::clamp(camera.centre[axis], -slack, slack);
  }
  origin_ = box.centre() - (seen.centre() * fitted + centre_) * zoom_;
  std::array<std::vector<Segment>, axes> all;
  for (int axis = 0; axis < axes; ++axis) {
    steps_[axis] = directions_[axis] * (fitted * zoom_ * stretch[axis]);
    all[axis] = segments(axis, tiling, orbit.cut_away);
  }
  find_faces(all);
}

Dim3 Face::cell(Count u, Count v) const {
  Dim3 at{cells[0].begin, cells[1].begin, cells[2].begin};
  at[along[0]] += u;
  at[along[1]] += v;
  return at;
}

Box Face::steps() const {
  return {0, 0, real(cells[along[0]].end - cells[along[0]].begin), real(cells[along[1]].end - cells[along[1]].begin)};
}

std::optional<Point> Solid::steps_to(const Face& face, const Point& at) const {
  if (std::abs(cross(directions_[face.along[0]], directions_[face.along[1]])) < 0.01) return std::nullopt;
  const Point u = steps_[face.along[0]];
  const Point v = steps_[face.along[1]];
  return Point{cross(at - face.corner, v), cross(u, at - face.corner)} * (1 / cross(u, v));
}

std::optional<Box> Solid::steps_within(const Face& face, const Box& box) const {
  std::array<Point, 4> corners = box.corners();
  for (Point& corner : corners) {
    const std::optional<Point> steps = steps_to(face, corner);
    if (!steps) return std::nullopt;
    corner = *steps;
  }
  const Box steps = bounds_of(corners).within(face.steps());
  return steps.empty() ? std::nullopt : std::optional(steps);
}

Point Solid::corner_of(const Dim3& cell) const {
  Point at = origin_;
  for (int axis = 0; axis < axes; ++axis) at = at + steps_[axis] * rulers_[axis].start_of(cell[axis]);
  return at;
}

/// The segments go from the far end to the near one.
std::vector<Solid::Segment> Solid::segments(int axis, const Tiling& tiling, double cut_away) const {
  const Count cells = tiling.size()[axis];
  // The cut takes a corner off the near side, and leaves a layer wherever there is more than one.
  const auto depth = static_cast<Count>(std::ceil(cut_away * real(std::max<Count>(cells - 1, 1))));
  const Count cut = high_is_near_[axis] ? cells - depth : depth;
  std::set<Count> ends = {cut, cells};
  for (Count end = 0; split_[axis] && end < cells; end += tiling.tile[axis]) ends.insert(end);
  ends.erase(0);
  std::vector<Segment> all;
  for (const Count end : ends) {
    const Count begin = all.empty() ? 0 : all.back().cells.end;
    all.push_back({{begin, end}, tiling.size().volume() > 1 && (high_is_near_[axis] ? begin >= cut : end <= cut)});
  }
  if (!high_is_near_[axis]) std::ranges::reverse(all);
  return all;
}

void Solid::find_faces(const std::array<std::vector<Segment>, axes>& all) {
  const Dim3 counts{std::ssize(all[0]), std::ssize(all[1]), std::ssize(all[2])};
  const auto present = [&](const Dim3& at) {
    return counts.contains(at) && !(all[0][at.x].cut && all[1][at.y].cut && all[2][at.z].cut);
  };
  // On a lattice, a box can hide only those that are no nearer along any axis.
  for (Count number = 0; number < counts.volume(); ++number) {
    const Dim3 at = counts.position(number);
    for (int normal = 0; normal < axes && present(at); ++normal) {
      const Range& own = all[normal][at[normal]].cells;
      const Count boundary = high_is_near_[normal] ? own.end : own.begin;
      Dim3 nearer = at;
      ++nearer[normal];
      if (present(nearer) && rulers_[normal].start_of(boundary) - rulers_[normal].length_of(boundary) < 1e-6) continue;
      Face face{normal,
                {normal == 0 ? 1 : 0, normal == 2 ? 1 : 2},
                {all[0][at.x].cells, all[1][at.y].cells, all[2][at.z].cells}};
      face.cells[normal] = high_is_near_[normal] ? Range{own.end - 1, own.end} : Range{own.begin, own.begin + 1};
      face.corner = corner_of({face.cells[0].begin, face.cells[1].begin, face.cells[2].begin});
      if (high_is_near_[normal]) face.corner = face.corner + steps_[normal];
      faces_.push_back(face);
    }
  }
}

}  // namespace gridscope
