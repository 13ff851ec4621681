#include "app/figure/plane/plane_panel.hpp"

namespace gridscope {
namespace {

/// A very thin plane of small cells is stretched to this share of its box.
constexpr double thinnest_share = 0.5;
constexpr double largest_stretched_cell = 12;
constexpr double tallest_line = 34;

double gap_between_tiles(Count cells) { return std::clamp(real(cells) * 0.05, cells > 1 ? 0.25 : 0.08, 0.6); }

std::vector<Ruler::Level> levels_in_slice(const ViewContext& context, const PlaneFit& fit, int axis) {
  const Tiling& tiling = fit.plane->tiling;
  if (fit.kind == Item::Kind::element) {
    const Shape& shape = fit.shown->shape;
    // Bins that stay inside a block keep its colour. The rows past the end of a 2D array stand a little apart.
    std::vector<Ruler::Level> levels = {{context.figure_data.launch().block.size[axis], 0}};
    if (axis == 1 && shape.rank == 2 && tiling.tile.y <= 2 * shape.size.y) levels.push_back({shape.size.y, 0.3});
    return levels;
  }
  const Count cells = tiling.tile[axis];
  if (!is_linear(context.figure_data.launch())) return {{cells, gap_between_tiles(cells)}};
  // The last line is never merged with those above it, so that it shows where the launch ends.
  if (axis == 1) return {{1, tiling.tiles.y <= 24 ? 0.2 : 0}, {tiling.tiles.y - 1, tiling.tiles.y <= 24 ? 0.2 : 0}};
  if (cells <= record::warp_size) return {{cells, gap_between_tiles(cells)}};
  return {{record::warp_size, std::max(0.6, real(cells) / 400)}, {cells, std::max(2.0, real(cells) / 128)}};
}

}  // namespace

PlaneFit fit_plane(const ViewContext& context, const ShownArray* shown, const Box& box, double largest_cell) {
  const FigureData& figure_data = context.figure_data;
  const bool of_threads = shown == nullptr;
  PlaneFit fit{of_threads ? Item::Kind::thread : Item::Kind::element, shown,
               of_threads ? &figure_data.planes->threads : &shown->plane, box, box};
  const Tiling& tiling = fit.plane->tiling;
  const bool lines = of_threads && is_linear(figure_data.launch());
  fit.box.left += of_threads && figure_data.launch().data.rank == 1 ? context.row_label_width : plane_margin;
  fit.box.top += lines ? 2 : plane_margin;
  const double rim = plane_rim + (of_threads && !lines && tiling.size().z == 1 ? axis_name_room : 0);
  fit.box.right -= rim;
  fit.box.bottom -= rim;
  if (of_threads && index_follows_position(figure_data)) fit.data_edge = figure_data.launch().data.size;
  const bool overrun = !of_threads && tiling.count > figure_data.launch().arrays[shown->array].elements();
  if (overrun) fit.box.bottom -= plane_margin;
  // A cell must have some size, whatever the margins have left.
  fit.box.right = std::max(fit.box.right, fit.box.left + 1);
  fit.box.bottom = std::max(fit.box.bottom, fit.box.top + 1);

  const std::array<Count, 2> slices = {tiling.slices_across, tiling.slices_down()};
  std::array<std::vector<Ruler::Level>, 2> levels;
  Point gap;
  Point fullest;
  for (const int axis : {0, 1}) {
    levels[axis] = levels_in_slice(context, fit, axis);
    const Count cells = tiling.size()[axis];
    const bool edge_counts = fit.data_edge && tiling.size().z == 1 && (*fit.data_edge)[axis] <= 4 * cells;
    fit.extent[axis] =
        Ruler(cells, levels[axis]).length_of(edge_counts ? std::max(cells, (*fit.data_edge)[axis]) : cells);
    const double room = fit.box.size()[axis];
    gap[axis] = slice_gap(axis, room, slices[axis]);
    fullest[axis] = (room - gap[axis] * real(slices[axis] - 1)) / (fit.extent[axis] * real(slices[axis]));
  }
  fit.square = std::min({fullest.x, fullest.y, largest_cell});
  for (const int axis : {0, 1}) {
    const bool thin = fullest[1 - axis] < largest_stretched_cell && fullest[axis] > 5 * fullest[1 - axis];
    const double stretched = thin ? std::min(fullest[axis] * thinnest_share, tallest_line) : 0;
    fit.cell[axis] = std::max(fit.square, stretched);
    if (lines) fit.cell[axis] = std::min(fullest[axis], std::max(tallest_line * (axis == 0 ? 1.5 : 1), fit.square));
    if (slices[axis] > 1) levels[axis].push_back({tiling.size()[axis], gap[axis] / fit.cell[axis]});
    fit.rulers[axis] = Ruler(tiling.size()[axis] * slices[axis], levels[axis]);
    fit.extent[axis] = std::max(fit.extent[axis], fit.rulers[axis].length());
  }
  if (lines && figure_data.planes->drawing != Drawing::several_arrays) {
    // The plane is centred, like the diagram above it.
    const double spare = (fit.box.width() - fit.extent.x * fit.cell.x) / 2;
    fit.outer.left += spare;
    fit.box = {fit.box.left + spare, fit.box.top, fit.box.right - spare, fit.box.bottom};
  }
  return fit;
}

PlaneFrame::PlaneFrame(PlaneFit fitted, const Camera& camera) : fit(std::move(fitted)) {
  const double shorter = std::min(fit.cell.x, fit.cell.y);
  const double closest = std::min(fit.box.width(), fit.box.height()) * 0.8;
  zoom = std::clamp(camera.zoom, 1.0, std::max(1.0, closest / shorter));
  for (const int axis : {0, 1}) {
    // A stretched axis does not zoom until the cells are square.
    cell[axis] = std::max(fit.cell[axis], shorter * zoom);
    const double room = fit.box.size()[axis];
    const double hidden = fit.rulers[axis].distance_to(camera.centre[axis]) * cell[axis] - room / 2;
    // The far edge may come back to where it is at zoom 1, so that what is under the pointer can always stay there.
    const double most_hidden = fit.extent[axis] * cell[axis] - std::min(room, fit.extent[axis] * fit.cell[axis]);
    corner[axis] = fit.box.origin()[axis] - std::clamp(hidden, 0.0, most_hidden);
  }
}

Interval PlaneFrame::interval(int axis, Count begin, Count end) const {
  return {corner[axis] + fit.rulers[axis].start_of(begin) * cell[axis],
          corner[axis] + fit.rulers[axis].length_of(end) * cell[axis]};
}

Box PlaneFrame::box_of(const Spot& first, Count columns, Count rows) const {
  const Interval across = interval(0, first.x, first.x + columns);
  const Interval down = interval(1, first.y, first.y + rows);
  return {across.from, down.from, across.to, down.to};
}

Interval PlaneFrame::visible(int axis) const {
  const double from = (fit.box.origin()[axis] - corner[axis]) / cell[axis];
  return {from, from + fit.box.size()[axis] / cell[axis]};
}

}  // namespace gridscope
