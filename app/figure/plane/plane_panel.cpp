#include "app/figure/plane/plane_panel.hpp"

#include "app/base/words.hpp"
#include "app/figure/plane/plane_labels.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

/// Below this many units a cell gets no gap around it.
constexpr double smallest_tile = 3.5;

/// Returns the width that a cell needs to hold its number.
double readable_width(const Tiling& tiling) { return 20 + 8 * real(std::ssize(std::to_string(tiling.count))); }

Point middle_of(const Spot& spot) { return {real(spot.x) + 0.5, real(spot.y) + 0.5}; }

class PlanePanel final : public Panel {
 public:
  PlanePanel(PlaneFrame frame, std::optional<CameraId> camera)
      : Panel(frame.fit.box),
        frame_(std::move(frame)),
        tiling_(frame_.fit.plane->tiling),
        camera_(camera),
        first_(frame_.fit.shown != nullptr ? frame_.fit.shown->item(0) : Item()) {}

  std::optional<Item> pick(const Point& at) const override {
    const Point distance = distance_of(at, frame_);
    const auto& rulers = frame_.fit.rulers;
    const Spot spot{rulers[0].cell_at(distance.x), rulers[1].cell_at(distance.y)};
    const std::optional<Count> number = tiling_.number_at(spot);
    if (!number || !frame_.box_of(spot).grown(6).contains(at)) return std::nullopt;
    return Item{first_.kind, first_.number + *number, first_.array};
  }

  std::vector<Point> outline(const Item& item) const override {
    if (!holds(item)) return {};
    const Box cell = frame_.box_of(tiling_.spot_of(item.number - first_.number));
    if (!box.grown(0.5).contains(cell.centre())) return {};
    return corners_of(cell.within(box));
  }

  std::optional<CameraId> camera_id() const override { return camera_; }

  Camera moved(const Point& anchor, double factor, const Point& shift) const override {
    const PlaneFrame zoomed(frame_.fit, {frame_.zoom * factor});
    Camera camera{zoomed.zoom};
    const Point distance = distance_of(anchor, frame_);
    for (const int axis : {0, 1}) {
      const double middle = distance[axis] + (box.centre() - anchor - shift)[axis] / zoomed.cell[axis];
      camera.centre[axis] = frame_.fit.rulers[axis].position_at(middle);
    }
    return camera;
  }

  std::optional<Camera> showing(const Item& item) const override {
    if (!holds(item)) return std::nullopt;
    const Spot spot = tiling_.spot_of(item.number - first_.number);
    const Point fitted = frame_.fit.cell;
    // The zoom stays as it is if single cells can already be seen.
    const bool visible = std::min(frame_.cell.x, frame_.cell.y) >= 3;
    return Camera{visible ? frame_.zoom : readable_width(tiling_) / std::min(fitted.x, fitted.y), middle_of(spot)};
  }

 private:
  bool holds(const Item& item) const {
    return item.kind == first_.kind && item.number >= first_.number && item.number < first_.number + tiling_.count &&
           item.array == first_.array;
  }

  static Point distance_of(const Point& at, const PlaneFrame& frame) {
    return {(at.x - frame.corner.x) / frame.cell.x, (at.y - frame.corner.y) / frame.cell.y};
  }

  PlaneFrame frame_;
  Tiling tiling_;
  std::optional<CameraId> camera_;
  Item first_;
};

/// Outlines the data in each slice that has any. The line is dashed over threads, and solid around an array.
void draw_data_edges(ViewContext& context, const PlaneFrame& frame, const std::vector<Count>& slices) {
  const PlaneFit& fit = frame.fit;
  const bool of_threads = fit.kind == Item::Kind::thread;
  if (of_threads && (!fit.data_edge || !context.view.shows(Stage::indices))) return;
  const Tiling& tiling = fit.plane->tiling;
  Dim3 data = of_threads ? *fit.data_edge : fit.shown->shape.size;
  // The last line of a wrapped vector may be short.
  if (!of_threads && data.volume() != context.figure_data.launch().arrays[fit.shown->array].elements()) return;
  const bool sliced = tiling.size().z > 1;
  // Where the data reaches past a slice, its outline stays open on that side.
  const bool has_right = !sliced || data.x <= tiling.size().x;
  const bool has_bottom = !sliced || data.y <= tiling.size().y;
  if (sliced) data = {std::min(data.x, tiling.size().x), std::min(data.y, tiling.size().y), data.z};
  const bool is_input = !of_threads && fit.shown->is_input();
  const Stroke stroke{is_input ? context.pen.theme.muted : context.pen.theme.ink, sliced || is_input ? 1.0 : 1.5,
                      of_threads};
  for (const Count z : slices) {
    if (z >= data.z || data.volume() == 0) continue;
    // A side that is out of view is moved to just outside it, so that the painter works out few dashes.
    const Box edge = frame.box_of(tiling.spot_of(Dim3{0, 0, z}), data.x, data.y).within(fit.box.grown(12));
    const std::array<Point, 4> corners = edge.grown(of_threads ? 0 : 0.75).corners();
    if (edge.empty()) continue;
    Path path{{corners[3], corners[0], corners[1]}, stroke, has_right && has_bottom};
    if (has_right || has_bottom) path.points.insert(has_right ? path.points.end() : path.points.begin(), corners[2]);
    context.pen.add(std::move(path));
  }
}

void note_overrun(ViewContext& context, const PlaneFrame& frame) {
  const FigureData& figure_data = context.figure_data;
  if (frame.fit.shown == nullptr) return;
  const ArrayCounts& counts = figure_data.report.counts.arrays[frame.fit.shown->array];
  if (counts.overrun.count == 0 || !context.view.shows(Stage::arrows)) return;
  const Array& array = figure_data.launch().arrays[frame.fit.shown->array];
  const bool all_known =
      array.element_at(figure_data.trace.summary->faults[array.region].highest_address) == counts.overrun.last;
  const std::string places = fmt::format("{}{} past the end of {}", all_known ? "" : "over ",
                                         counted(counts.overrun.count, "place"), array.name);
  const Count several = counts.overrun_by_several;
  const std::vector<std::string> texts = {several > 0 ? fmt::format("{}; {} {} hit by several threads", places,
                                                                    grouped(several), agreeing(several, "is", "are"))
                                                      : places,
                                          places};
  constexpr double size = text_size::remark;
  const Box& box = frame.fit.box;
  const double y = std::min(frame.corner.y + frame.fit.extent.y * frame.cell.y, box.bottom) + plane_margin * 0.65;
  context.pen.text(
      {context.pen.first_fitting(texts, Font::sans, size, box.width()), Font::sans, context.pen.theme.illegal.strong},
      {box.left, y}, size);
}

/// Out-of-bounds threads lie along the far edges, where a strip of two units would hide under the data's outline.
void thicken_edges(Cells& cells, const PlaneFit& fit, const Spot& end_in_view) {
  if (fit.plane->tiling.size().z > 1) return;
  const bool has_last_column = end_in_view.x == fit.rulers[0].cells();
  const bool has_last_row = end_in_view.y == fit.rulers[1].cells();
  const std::size_t width = cells.columns.size();
  constexpr CellCode plain = cell::any_hue | cell::read_only;
  const auto marked = [](CellCode code) { return code == 0 || (code & ~plain) != 0; };
  bool column_marked = false;
  for (std::size_t i = width - 1; i < cells.codes.size(); i += width)
    column_marked = column_marked || (cells.codes[i] & ~plain) != 0;
  if (has_last_column && column_marked && cells.columns.back().length() < plane_rim)
    cells.columns.back().to += plane_rim;
  const bool row_marked = std::ranges::any_of(std::span(cells.codes).last(width), marked);
  if (has_last_row && row_marked && cells.rows.back().length() < plane_rim) cells.rows.back().to += plane_rim;
}

/// A cell of two units is lost on a projector. So if only a few cells show an illegal access or a race, each gets a
/// ring.
std::vector<Rect> rings_for_lone_faults(const Cells& cells, const Theme& theme) {
  constexpr std::size_t most_rings = 8;
  constexpr double radius = 8;
  const auto is_fault = [](CellCode code) { return (code & (cell::illegal | cell::several)) != 0; };
  std::vector<Rect> rings;
  for (auto code = cells.codes.begin(); (code = std::find_if(code, cells.codes.end(), is_fault)) != cells.codes.end();
       ++code) {
    if (rings.size() == most_rings) return {};
    const auto place = static_cast<std::size_t>(code - cells.codes.begin());
    const Point middle{cells.columns[place % cells.columns.size()].middle(),
                       cells.rows[place / cells.columns.size()].middle()};
    rings.push_back(
        {.box = Box::around(middle, 2 * radius, 2 * radius), .stroke = {theme.illegal.strong, 2}, .radius = radius});
  }
  return rings;
}

CellLabels draw_frame(ViewContext& context, const PlaneFrame& frame, std::optional<CameraId> camera) {
  const PlaneFit& fit = frame.fit;
  const std::vector<Range> columns = fit.rulers[0].bins(frame.visible(0), frame.cell.x);
  const std::vector<Range> rows = fit.rulers[1].bins(frame.visible(1), frame.cell.y);
  const std::vector<Count> slices = slices_to_mark(frame);
  Pen& pen = context.pen;
  Cells cells{fit.rulers[0].intervals(columns, frame.cell.x, frame.corner.x),
              fit.rulers[1].intervals(rows, frame.cell.y, frame.corner.y),
              staged(fit.plane->gather(columns, rows), fit.kind, context.view)};
  if (fit.kind == Item::Kind::thread && !context.view.shows(Stage::threads)) cells.style = CellStyle::field;
  Box clip = fit.box;
  std::vector<Rect> rings;
  if (std::min(frame.cell.x, frame.cell.y) < smallest_tile && !cells.codes.empty()) {
    if (std::max(frame.cell.x, frame.cell.y) < smallest_tile) rings = rings_for_lone_faults(cells, pen.theme);
    cells.style = CellStyle::field;
    thicken_edges(cells, fit, {columns.back().end, rows.back().end});
    clip = {clip.left, clip.top, clip.right + plane_rim, clip.bottom + plane_rim};
  }
  pen.add(Clip{clip});
  pen.add(std::move(cells));
  const CellLabels labels = label_cells(context, frame, columns, rows);
  pen.add(Clip{fit.box.grown(2)});
  draw_data_edges(context, frame, slices);
  pen.add(Clip{});
  for (const Rect& ring : rings) pen.add(ring);
  if (fit.kind == Item::Kind::element || context.view.shows(Stage::blocks)) label_axes(context, frame, slices);
  context.layout.panels.push_back(std::make_unique<PlanePanel>(frame, camera));
  return labels;
}

}  // namespace

CellLabels draw_plane(ViewContext& context, const PlaneFit& fit, std::optional<CameraId> camera) {
  const PlaneFrame frame(fit, camera ? context.view.camera(*camera) : Camera());
  const CellLabels labels = draw_frame(context, frame, camera);
  note_overrun(context, frame);
  return labels;
}

void draw_close_up(ViewContext& context, const Item& item, const Box& box) {
  PlaneFit fit = fit_plane(context, item.kind == Item::Kind::thread ? nullptr : context.figure_data.main_shown(), box);
  fit.box.bottom = box.bottom - plane_rim - axis_name_room;
  const Tiling& tiling = fit.plane->tiling;
  // The close-up has an odd number of whole cells, so that the item's cell is in the middle.
  const Point wanted{std::max(readable_width(tiling), 44.0), 26};
  for (const int axis : {0, 1}) {
    const double room = fit.box.size()[axis];
    fit.cell[axis] = room / std::max(3.0, 2 * std::floor((room / wanted[axis] - 1) / 2) + 1);
  }
  draw_frame(context, PlaneFrame(fit, {1, middle_of(tiling.spot_of(std::clamp<Count>(item.number, 0, tiling.count)))}),
             std::nullopt);
}

}  // namespace gridscope
