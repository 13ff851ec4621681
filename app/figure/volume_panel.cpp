#include "app/figure/volume_panel.hpp"

#include <ranges>

#include "app/figure/solid.hpp"

namespace gridscope {
namespace {

/// How many steps along each of the face's axes lead from its corner to `at`; nothing if it is seen edge-on.
std::optional<Point> steps_to(const Solid& solid, const Face& face, const Point& at) {
  const Point u = solid.step(face.along[0]);
  const Point v = solid.step(face.along[1]);
  const double area = cross(u, v);
  if (std::abs(cross(solid.direction(face.along[0]), solid.direction(face.along[1]))) < 0.01) return std::nullopt;
  return Point{cross(at - face.corner, v) / area, cross(u, at - face.corner) / area};
}

Count length_of(const Bin& bin) { return bin.end - bin.begin; }

class VolumePanel final : public Panel {
 public:
  VolumePanel(const Box& area, Solid solid, const Tiling& tiling)
      : Panel(area), solid_(std::move(solid)), tiling_(tiling) {}

  std::optional<Item> pick(const Point& at) const override {
    for (const Face& face : std::views::reverse(solid_.faces())) {
      const std::optional<Point> steps = steps_to(solid_, face, at);
      const Box whole{0, 0, real(length_of(face.cells[face.along[0]])), real(length_of(face.cells[face.along[1]]))};
      if (!steps || !whole.contains(*steps)) continue;
      Dim3 cell{face.cells[0].begin, face.cells[1].begin, face.cells[2].begin};
      for (const int side : {0, 1}) cell[face.along[side]] += static_cast<Count>((*steps)[side]);
      return Item{Item::Kind::thread, tiling_.number_at(cell)};
    }
    return std::nullopt;
  }

  /// The six corners of the cell's silhouette, which shows through whatever is in front of it.
  std::vector<Point> outline(const Item& item) const override {
    if (item.kind != Item::Kind::thread) return {};
    Point nearest = solid_.corner_of(tiling_.position_of(item.number));
    std::array<Point, axes> away;
    for (int axis = 0; axis < axes; ++axis) {
      away[axis] = solid_.step(axis) * (solid_.far_end_is_near(axis) ? -1 : 1);
      if (solid_.far_end_is_near(axis)) nearest = nearest - away[axis];
    }
    if (!box.contains(nearest)) return {};
    const auto& [x, y, z] = away;
    return {nearest + x, nearest + x + y, nearest + y, nearest + y + z, nearest + z, nearest + z + x};
  }

  std::optional<CameraId> camera_id() const override { return CameraId::volume; }

  Camera moved(const Point& anchor, double factor, const Point& shift) const override {
    const double zoom = std::clamp(solid_.zoom() * factor, 1.0, solid_.largest_zoom());
    const Point under_anchor = solid_.centre() + (anchor - box.centre()) * (1 / solid_.zoom());
    return {zoom, under_anchor - (anchor + shift - box.centre()) * (1 / zoom)};
  }

 private:
  Solid solid_;
  Tiling tiling_;
};

std::vector<CellCode> gather_face(const Plane& plane, const Face& face, const std::array<std::vector<Bin>, 2>& bins) {
  const Dim3 first{face.cells[0].begin, face.cells[1].begin, face.cells[2].begin};
  // The face's first axis is x or y, along which cells are evenly spaced in the plane.
  const Count stride = face.along[0] == 0 ? 1 : plane.tiling.width();
  std::vector<CellCode> codes(bins[0].size() * bins[1].size());
  for (std::size_t row = 0; row < bins[1].size(); ++row) {
    for (Count v = bins[1][row].begin; v < bins[1][row].end; ++v) {
      Dim3 start = first;
      start[face.along[1]] += v;
      const CellCode* line = plane.at(plane.tiling.spot_of(start));
      CellCode* code = &codes[row * bins[0].size()];
      for (const Bin& column : bins[0]) {
        CellCode all = *code;
        for (Count u = column.begin; u < column.end; ++u) all |= line[u * stride];
        *code++ = all;
      }
    }
  }
  return codes;
}

void draw_face(Pen& pen, const Plane& plane, const Solid& solid, const Face& face, const Box& box) {
  std::optional<Box> visible;
  for (const Point& corner : box.corners()) {
    const std::optional<Point> steps = steps_to(solid, face, corner);
    if (!steps) return;
    visible = visible.value_or(Box::around(*steps, 0, 0)).including(*steps);
  }
  if (!visible) return;
  constexpr std::array<double, axes> light = {0.84, 0.94, 1};
  Cells cells{.style = CellStyle::joined, .origin = face.corner, .light = light[face.normal]};
  std::array<std::vector<Bin>, 2> bins;
  std::array<Point, 2> edges;
  for (const int side : {0, 1}) {
    const int axis = face.along[side];
    const Point step = solid.step(axis);
    const Ruler ruler(length_of(face.cells[axis]), {{plane.tiling.tile[axis], 0}});
    const double from = visible->origin()[side];
    bins[side] = ruler.bins({from, from + visible->size()[side]}, step.length());
    if (bins[side].empty()) return;
    (side == 0 ? cells.columns : cells.rows) = ruler.intervals(bins[side], step.length(), 0);
    (side == 0 ? cells.across : cells.down) = step * (1 / step.length());
    edges[side] = step * ruler.length();
  }
  cells.codes = gather_face(plane, face, bins);
  pen.add(std::move(cells));
  const Point& at = face.corner;
  pen.add(Path{{at, at + edges[0], at + edges[0] + edges[1], at + edges[1]}, {pen.theme.ink.faded(0.55), 1}, true});
}

void draw_compass(Pen& pen, const Solid& solid, const Point& centre) {
  constexpr double arm = 26;
  std::vector<Point> labels;
  for (int axis = 0; axis < axes; ++axis) {
    const Point way = solid.direction(axis);
    if (way.length() < 0.3) continue;
    pen.arrow({centre, centre + way * arm}, {pen.theme.muted, 1.2}, 6);
    const Point at = centre + way * (arm + 8 / way.length());
    if (std::ranges::any_of(labels, [&](const Point& other) { return (other - at).length() < 12; })) continue;
    pen.text(pen.label({axis_name(axis)}), at, 12.5, Align::centre);
    labels.push_back(at);
  }
}

}  // namespace

bool draw_volume(Sheet& sheet, const Box& box) {
  Box area = box;
  area.bottom -= volume_controls_height;
  const Plane& plane = sheet.picture.planes->threads;
  Box inner = area.grown(-4);
  inner.top += 8;
  inner.left += 12;
  Solid solid(plane.tiling, sheet.view.orbit, sheet.view.camera(CameraId::volume), inner);
  sheet.pen.add(Clip{area});
  for (const Face& face : solid.faces()) draw_face(sheet.pen, plane, solid, face, area);
  sheet.pen.add(Clip{});
  draw_compass(sheet.pen, solid, area.origin() + Point{38, 34});
  const bool divided = solid.divided();
  sheet.layout.panels.push_back(std::make_unique<VolumePanel>(area, std::move(solid), plane.tiling));
  return divided;
}

}  // namespace gridscope
