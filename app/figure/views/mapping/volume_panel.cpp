#include "app/figure/views/mapping/volume_panel.hpp"

#include <ranges>

#include "app/figure/stages.hpp"
#include "app/figure/views/mapping/solid.hpp"
#include "app/figure/views/mapping/volume_labels.hpp"

namespace gridscope {
namespace {

class VolumePanel final : public Panel {
 public:
  VolumePanel(const Box& area, Solid solid, const Tiling& tiling)
      : Panel(area), solid_(std::move(solid)), tiling_(tiling) {}

  std::optional<Item> pick(const Point& at) const override {
    for (const Face& face : std::views::reverse(solid_.faces())) {
      const std::optional<Point> steps = solid_.steps_to(face, at);
      if (!steps || !face.steps().contains(*steps)) continue;
      return Item{Item::Kind::thread,
                  tiling_.number_at(face.cell(static_cast<Count>(steps->x), static_cast<Count>(steps->y)))};
    }
    return std::nullopt;
  }

  /// Returns the cell's face if only one can be seen, and otherwise its whole silhouette.
  std::vector<Point> outline(const Item& item) const override {
    if (item.kind != Item::Kind::thread) return {};
    const Cube cube = cube_of(item.number);
    if (!box.contains(cube.nearest)) return {};
    const auto& [x, y, z] = cube.away;
    const Point& at = cube.nearest;
    const std::vector<int> seen = sides_seen(item);
    if (seen.size() != 1) return {at + x, at + x + y, at + y, at + y + z, at + z, at + z + x};
    const auto [u, v] = cube.edges_of(seen[0]);
    return {at, at + u, at + u + v, at + v};
  }

  bool hides(const Item& item) const override { return sides_seen(item).empty(); }

  std::optional<CameraId> camera_id() const override { return CameraId::volume; }

  Camera moved(const Point& anchor, double factor, const Point& shift) const override {
    const double zoom = std::clamp(solid_.zoom() * factor, 1.0, solid_.largest_zoom());
    const Point under_anchor = solid_.centre() + (anchor - box.centre()) * (1 / solid_.zoom());
    return {zoom, under_anchor - (anchor + shift - box.centre()) * (1 / zoom)};
  }

 private:
  /// A cube is a cell's corner nearest to the viewer, and the edges from that corner.
  struct Cube {
    Point nearest;
    std::array<Point, axes> away;
    std::pair<Point, Point> edges_of(int normal) const {
      return {away[(normal + 1) % axes], away[(normal + 2) % axes]};
    }
  };

  Cube cube_of(Count thread) const {
    Cube cube{solid_.corner_of(tiling_.position_of(thread))};
    for (int axis = 0; axis < axes; ++axis) {
      cube.away[axis] = solid_.step(axis) * (solid_.high_end_is_near(axis) ? -1 : 1);
      if (solid_.high_end_is_near(axis)) cube.nearest = cube.nearest - cube.away[axis];
    }
    return cube;
  }

  /// Returns the axes that the cell's visible sides are square to.
  std::vector<int> sides_seen(const Item& item) const {
    const Cube cube = cube_of(item.number);
    std::vector<int> seen;
    for (int normal = 0; normal < axes; ++normal) {
      const auto [u, v] = cube.edges_of(normal);
      if (pick(cube.nearest + (u + v) * 0.5) == item) seen.push_back(normal);
    }
    return seen;
  }

  Solid solid_;
  Tiling tiling_;
};

std::vector<CellCode> gather_face(const Plane& plane, const Face& face, const std::array<std::vector<Range>, 2>& bins) {
  // The face's first axis is x or y, along which cells are evenly spaced in the plane.
  const auto in_plane = [](std::vector<Range> moved, Count start) {
    for (Range& bin : moved) bin = {start + bin.begin, start + bin.end};
    return moved;
  };
  if (face.normal == 2) {
    const Spot corner = plane.tiling.spot_of(face.cell(0, 0));
    return plane.gather(in_plane(bins[0], corner.x), in_plane(bins[1], corner.y));
  }
  std::vector<CellCode> codes(bins[0].size() * bins[1].size());
  for (std::size_t row = 0; row < bins[1].size(); ++row) {
    const auto merged = std::span(codes).subspan(row * bins[0].size(), bins[0].size());
    for (Count v = bins[1][row].begin; v < bins[1][row].end; ++v) {
      const auto [x, y] = plane.tiling.spot_of(face.cell(0, v));
      const std::vector<CellCode> line = face.along[0] == 0 ? plane.gather(in_plane(bins[0], x), {{y, y + 1}})
                                                            : plane.gather({{x, x + 1}}, in_plane(bins[0], y));
      std::ranges::transform(line, merged, merged.begin(), std::bit_or());
    }
  }
  return codes;
}

void draw_face(Pen& pen, const View& view, const Plane& plane, const Solid& solid, const Face& face, const Box& box) {
  const std::optional<Box> visible = solid.steps_within(face, box);
  if (!visible || !view.shows(Stage::blocks)) return;
  constexpr std::array<double, axes> light = {0.84, 0.94, 1};
  Cells cells{.style = CellStyle::joined, .origin = face.corner, .light = light[face.normal]};
  std::array<std::vector<Range>, 2> bins;
  std::array<Point, 2> edges;
  for (const int side : {0, 1}) {
    const int axis = face.along[side];
    const Point step = solid.step(axis);
    const Ruler ruler(face.cells[axis].end - face.cells[axis].begin, {{plane.tiling.tile[axis], 0}});
    const double from = visible->origin()[side];
    bins[side] = ruler.bins({from, from + visible->size()[side]}, step.length());
    if (bins[side].empty()) return;
    (side == 0 ? cells.columns : cells.rows) = ruler.intervals(bins[side], step.length(), 0);
    (side == 0 ? cells.across : cells.down) = step * (1 / step.length());
    edges[side] = step * ruler.length();
  }
  cells.codes = staged(gather_face(plane, face, bins), Item::Kind::thread, view);
  if (!view.shows(Stage::threads)) cells.style = CellStyle::field;
  pen.add(std::move(cells));
  const Point& at = face.corner;
  pen.add(Path{{at, at + edges[0], at + edges[0] + edges[1], at + edges[1]}, {pen.theme.ink.faded(0.55), 1}, true});
}

}  // namespace

bool draw_volume(ViewContext& context, const Box& box) {
  Box area = box;
  if (context.medium == Medium::window) area.bottom -= volume_controls_height;
  const Plane& plane = context.figure_data.planes->threads;
  Box inner = area.grown(-4);
  inner.top += 8;
  inner.left += 12;
  inner.bottom -= 16;
  const Solid solid(plane.tiling, context.view.orbit, context.view.camera(CameraId::volume), inner);
  context.pen.add(Clip{area});
  for (const Face& face : solid.faces()) draw_face(context.pen, context.view, plane, solid, face, area);
  context.pen.add(Clip{});
  auto panel = std::make_unique<VolumePanel>(area, solid, plane.tiling);
  if (context.view.shows(Stage::threads)) label_volume(context, solid, *panel);
  context.layout.panels.push_back(std::move(panel));
  return solid.divided();
}

}  // namespace gridscope
