#include "app/figure/views/mapping/several_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/base/words.hpp"
#include "app/figure/focus.hpp"
#include "app/figure/parts/strip.hpp"

namespace gridscope {
namespace {

constexpr double array_gutter = 22;
constexpr double row_gutter = 10;
constexpr double largest_cell = 62;
/// A panel needs room for a name and a few words.
constexpr double narrowest_panel = 160;

/// A tile holds an array, or the threads if `shown` is null.
struct Tile {
  const ShownArray* shown;
  /// `cells` is in cell widths, and `margins` is in units.
  Point cells;
  Point margins;
  /// A small array beside a large one gets larger cells, so that it can still be seen.
  double boost = 1;

  double cell(double scale) const { return std::min(scale * boost, largest_cell); }
  Point size(double scale) const {
    const Point own = cells * cell(scale);
    return {std::max(std::max(own.x, 24.0) + margins.x, narrowest_panel), std::max(own.y, 24.0) + margins.y};
  }
};

Tile tile_of(const ViewContext& context, const ShownArray* shown) {
  // In such a large box the gaps between slices are too small to count, so they are added as margins.
  const Box large{0, 0, 1e6, 1e6};
  const PlaneFit fit = fit_plane(context, shown, large, 1e6);
  const Tiling& tiling = fit.plane->tiling;
  const Point gaps{12 * real(tiling.slices_across - 1), 24 * real(std::min<Count>(tiling.slices_down() - 1, 6))};
  const double left =
      shown == nullptr && context.figure_data.launch().data.rank == 1 ? context.row_label_width : plane_margin;
  return {shown, fit.extent,
          Point{left + large.right - fit.box.right, heading_height + large.height() - fit.box.height()} + gaps};
}

using Shelves = std::vector<std::vector<Tile>>;

/// Returns no shelves if the tiles do not fit.
Shelves pack(const std::vector<Tile>& tiles, double scale, const Box& box) {
  Shelves shelves;
  Point used{box.width(), -row_gutter};
  double shelf_height = 0;
  for (const Tile& tile : tiles) {
    const Point size = tile.size(scale);
    if (used.x + array_gutter + size.x > box.width()) {
      used = {-array_gutter, used.y + std::exchange(shelf_height, 0) + row_gutter};
      shelves.emplace_back();
    }
    used.x += array_gutter + size.x;
    shelf_height = std::max(shelf_height, size.y);
    if (used.x > box.width() || used.y + shelf_height > box.height()) return {};
    shelves.back().push_back(tile);
  }
  return shelves;
}

/// Spreads the tiles evenly over the same number of shelves, so that the last shelf is not almost empty.
Shelves evened(Shelves shelves, const std::vector<Tile>& tiles, double scale, Box box) {
  for (box.right -= array_gutter; shelves.size() > 1; box.right -= array_gutter) {
    Shelves narrower = pack(tiles, scale, box);
    if (narrower.size() != shelves.size()) break;
    shelves = std::move(narrower);
  }
  return shelves;
}

void draw_tile(ViewContext& context, const Tile& tile, const Box& box, double scale) {
  Box below = box;
  below.top += heading_height;
  below.right = std::min(below.right, below.left + tile.size(scale).x);
  const PlaneFit fit = fit_plane(context, tile.shown, below, tile.cell(scale));
  if (tile.shown == nullptr)
    return draw_threads_heading(context, box, fit, draw_plane(context, fit, CameraId::threads));
  draw_array_heading(context, box, *tile.shown,
                     draw_plane(context, fit, tile.shown->block ? std::nullopt : std::optional(CameraId::data)));
}

}  // namespace

void draw_several_arrays(ViewContext& context, const Box& box, Tiles which) {
  const std::shared_ptr<const BlockMemory> memory =
      context.figure_data.memory_of(block_in_view(context.figure_data, context.view));
  context.layout.wanted_blocks.push_back(memory->block);
  std::vector<Tile> tiles;
  if (which == Tiles::threads_and_arrays) tiles.push_back(tile_of(context, nullptr));
  for (const ShownArray* shown : context.figure_data.arrays_with(*memory)) tiles.push_back(tile_of(context, shown));
  const auto longer = [](const Tile& tile) { return std::max({tile.cells.x, tile.cells.y, 1.0}); };
  double longest = 1;
  for (const Tile& tile : tiles) longest = std::max(longest, longer(tile));
  for (Tile& tile : tiles) tile.boost = std::max(1.0, longest / longer(tile) / 3.2);

  double scale = largest_cell;
  Count left_out = 0;
  Box room = box;
  for (; pack(tiles, 0, room).empty() && !tiles.empty(); ++left_out) {
    tiles.erase(tiles.end() - std::min<Count>(std::ssize(tiles), 2));
    room.bottom = box.bottom - left_out_height;
  }
  Shelves shelves;
  while (!tiles.empty() && (shelves = pack(tiles, scale, room)).empty()) scale *= 0.97;

  double top = box.top;
  for (const std::vector<Tile>& shelf : evened(shelves, tiles, scale, room)) {
    Point used;
    for (const Tile& tile : shelf) used = {used.x + tile.size(scale).x, std::max(used.y, tile.size(scale).y)};
    const double spare = (box.width() - used.x - array_gutter * real(std::ssize(shelf) - 1)) / real(std::ssize(shelf));
    Box rest{box.left, top, box.right, top + used.y};
    for (const Tile& tile : shelf) {
      draw_tile(context, tile, rest.cut_left(tile.size(scale).x + spare), scale);
      rest.left += array_gutter;
    }
    top += used.y + row_gutter;
  }
  note_left_out(context.pen, box, left_out);
}

std::string labels_remark(const ViewContext& context) {
  const std::optional<std::size_t> index = context.figure_data.launch().global_index;
  if (context.view.labels == Labels::block_idx) return "blockIdx";
  return context.view.labels == Labels::global_index && context.view.shows(Stage::indices) && index
             ? context.figure_data.trace.program->variables[*index].name
             : "threadIdx";
}

void draw_threads_heading(ViewContext& context, const Box& box, const PlaneFit& fit, CellLabels labels) {
  const std::string shown = labels == CellLabels::shown        ? "showing " + labels_remark(context)
                            : context.medium == Medium::window ? "scroll to zoom"
                                                               : context.pen.tinted_by("block");
  const bool has_edge = fit.data_edge && context.view.shows(Stage::indices);
  context.pen.heading(box, "Threads",
                      {shown + (has_edge ? "; the dashed line is the edge of the data" : ""),
                       shown + (has_edge ? "; dashed: the data's edge" : ""), shown});
}

void draw_array_heading(ViewContext& context, const Box& box, const ShownArray& shown, CellLabels labels) {
  const Launch& launch = context.figure_data.launch();
  const Array& array = launch.arrays[shown.array];
  const Dim3& size = array.shape.size;
  const std::string shape = array.shape.rank == 2   ? counted(size.y, "row") + " × " + counted(size.x, "column")
                            : array.shape.rank == 1 ? counted(size.x, "element")
                                                    : product_text(size, array.shape.rank) + " elements";
  if (labels == CellLabels::hidden && !context.view.shows(Stage::arrows))
    return context.pen.heading(box, array.name, {shape});
  const std::string block = position_text(launch.grid.size.position(shown.block.value_or(0)), launch.grid.rank);
  const std::string role = array.space == record::Space::shared ? fmt::format("shared, as block {} leaves it", block)
                           : shown.block                        ? "constant"
                                                                : std::string(shown.role());
  const auto choice = static_cast<std::size_t>(context.view.element_labels);
  const std::string how = labels == CellLabels::shown
                              ? std::array{"with indices", "with values", "with each one's thread"}[choice]
                              : context.pen.tinted_by("block");
  context.pen.heading(box, array.name,
                      {fmt::format("{}; {}, {}", role, shape, how), role + "; " + shape, role,
                       array.space == record::Space::shared ? "shared, at the end" : "",
                       array.space == record::Space::shared ? "shared" : ""});
}

}  // namespace gridscope
