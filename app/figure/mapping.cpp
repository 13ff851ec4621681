#include "app/base/words.hpp"
#include "app/figure/comparison.hpp"
#include "app/figure/folded_diagram.hpp"
#include "app/figure/layout.hpp"
#include "app/figure/legend.hpp"
#include "app/figure/plane_panel.hpp"
#include "app/figure/stages.hpp"
#include "app/figure/volume_panel.hpp"

namespace gridscope {
namespace {

constexpr double headline_height = 96;
constexpr double gutter = 36;
constexpr double smallest_close_up = 130;

/// The headline keeps its height whatever it says, so that nothing below it moves during a drag.
void draw_headline(Pen& pen, const Headline& headline, Box box) {
  const Spans title = pen.spans(headline.title, Font::sans_bold);
  const double one_line = pen.size_to_fit(title, 27, box.width() - 1);
  box.top +=
      one_line >= 20 ? std::max(pen.paragraph(title, box, one_line, 1), 33.0) + 4 : pen.paragraph(title, box, 20, 2);
  pen.paragraph({{headline.detail, Font::sans, pen.theme.muted}}, box, one_line >= 20 ? 15.5 : 14, 2);
}

std::string labels_remark(const Sheet& sheet) {
  const std::optional<std::size_t> index = sheet.picture.launch().global_index;
  if (sheet.view.labels == Labels::block_idx) return "blockIdx";
  return sheet.view.labels == Labels::global_index && sheet.view.shows(Stage::indices) && index
             ? sheet.picture.trace.program->variables[*index].name
             : "threadIdx";
}

std::string order_remark(const Picture& picture) {
  if (!is_linear(picture.launch())) return "in the grid's own shape";
  const Dim3& blocks = picture.planes->threads.tiling.tiles;
  if (blocks.x > 1 && blocks.y > 1)
    return fmt::format("{} of {}", counted(blocks.y, "line"), counted(blocks.x, "block"));
  return picture.launch().block_size() > record::warp_size ? "block after block, in warps of 32" : "block after block";
}

void lay_out_vector(Sheet& sheet, Box box) {
  constexpr double height_for_both = 390;
  if (box.height() < height_for_both) return draw_folded_diagram(sheet, box);
  const Tiling& tiling = sheet.picture.planes->threads.tiling;
  const bool one_line = sheet.layout.arrangement.one_line =
      sheet.view.held ? sheet.view.held->one_line : tiling.height() == 1;
  draw_folded_diagram(sheet, box.cut_top(std::min(box.height() * (one_line ? 0.75 : 0.6), 480.0)));
  if (!sheet.view.shows(Stage::threads)) return;
  box.top += 6;
  const Box heading = box.cut_top(heading_height);
  const PlaneFit fit = fit_plane(sheet, Item::Kind::thread, box);
  const bool labelled = draw_plane(sheet, fit, CameraId::threads);
  const std::string how = labelled ? "showing " + labels_remark(sheet) : order_remark(sheet.picture);
  sheet.pen.heading(heading, "Every thread", {how + sheet.hint("; scroll to zoom, drag to pan"), how});
}

void head_data(Sheet& sheet, const Box& box, const Array& array, bool labelled) {
  const Dim3& size = array.shape.size;
  const std::string shape = array.shape.rank == 2 ? counted(size.y, "row") + " × " + counted(size.x, "column")
                                                  : product_text(size, array.shape.rank) + " elements";
  if (!labelled && !sheet.view.shows(Stage::arrows)) return sheet.pen.heading(box, array.name, {shape});
  const std::string how =
      labelled ? ", showing each element's index" : ", " + sheet.pen.tinted_by("the block that writes each");
  sheet.pen.heading(box, array.name,
                    {shape + how, shape + (labelled ? ", with indices" : ", " + sheet.pen.tinted_by("block")), shape});
}

/// The boxes of the threads and of the data, each with its heading.
std::pair<Box, Box> halves(Box box, bool stacked) {
  const Box first = stacked ? box.cut_top((box.height() - gutter / 2) / 2) : box.cut_left((box.width() - gutter) / 2);
  stacked ? box.cut_top(gutter / 2) : box.cut_left(gutter);
  return {first, box};
}

Box below_heading(Box box, double height = heading_height) {
  box.cut_top(height);
  return box;
}

/// Around the selected thread and its element, in room that a wide launch leaves.
void draw_close_ups(Sheet& sheet, const Box& box) {
  const Picture& picture = sheet.picture;
  const auto [threads_box, data_box] = halves(box, false);
  const Focus focus = focus_on(picture, sheet.view.selected);
  // A thread with no element, or an element with no thread, is set beside the nearest there is.
  const auto nearest = [](const Tiling& in, const Dim3& place) {
    return in.number_at(Dim3{std::min(place.x, in.size().x - 1), std::min(place.y, in.size().y - 1), 0});
  };
  const Tiling& threads = picture.planes->threads.tiling;
  const Tiling& data = picture.planes->data.tiling;
  const Count thread = focus.thread ? *focus.thread : nearest(threads, data.position_of(focus.elements.front()));
  const Count element = focus.elements.empty() ? nearest(data, threads.position_of(thread)) : focus.elements.front();
  sheet.pen.heading(threads_box, "Close up",
                    {"showing " + labels_remark(sheet) + sheet.hint("; click above to look elsewhere"),
                     "showing " + labels_remark(sheet)});
  draw_close_up(sheet, {Item::Kind::thread, thread}, below_heading(threads_box, 24));
  draw_close_up(sheet, {Item::Kind::element, element}, below_heading(data_box, 24));
}

void lay_out_image(Sheet& sheet, Box box) {
  const auto cell_size = [&](bool stacked) {
    return fit_plane(sheet, Item::Kind::thread, below_heading(halves(box, stacked).first)).square;
  };
  const std::optional<Arrangement>& held = sheet.view.held;
  Arrangement& arrangement = sheet.layout.arrangement;
  arrangement.stacked = held ? held->stacked : box.height() >= 300 && cell_size(true) > 1.15 * cell_size(false);
  const auto [threads_box, data_box] = halves(box, arrangement.stacked);

  const Array* array = sheet.picture.main_array();
  const Box data_area = below_heading(data_box);
  const Box threads_area = below_heading(array != nullptr ? threads_box : box);
  // Threads and elements are drawn to one scale, unless that would make one of the two a speck.
  const double threads_size = fit_plane(sheet, Item::Kind::thread, threads_area).square;
  const double data_size = array != nullptr ? fit_plane(sheet, Item::Kind::element, data_area).square : threads_size;
  double size = std::min(threads_size, data_size);
  if (held && held->cell_size < size && size < 1.6 * held->cell_size) size = held->cell_size;
  arrangement.cell_size = size;
  const bool alike = std::max(threads_size, data_size) < 2.5 * size;
  const double largest = alike ? size : largest_fitted_cell;

  PlaneFit threads = fit_plane(sheet, Item::Kind::thread, threads_area, largest);
  PlaneFit data = array != nullptr ? fit_plane(sheet, Item::Kind::element, data_area, largest) : threads;
  const auto bottom_of = [](const PlaneFit& fit) { return fit.box.top + fit.extent.y * fit.cell.y + 1; };
  const double bottom = std::max(bottom_of(threads), bottom_of(data));
  const double close_up_top = bottom + (data.outer.bottom - data.box.bottom) + 14;
  const bool close_ups = sheet.view.shows(Stage::arrows) && !arrangement.stacked && array != nullptr && size < 12 &&
                         box.bottom - close_up_top >= smallest_close_up;
  if (close_ups) threads.box.bottom = data.box.bottom = bottom;

  const std::string shown = draw_plane(sheet, threads, CameraId::threads) ? "showing " + labels_remark(sheet)
                            : sheet.interactive                           ? "scroll to zoom"
                                                                          : sheet.pen.tinted_by("block");
  const bool has_edge = threads.data_edge && sheet.view.shows(Stage::indices);
  const std::string edge = has_edge ? "; the dashed line is the edge of the data" : "";
  sheet.pen.heading(threads_box, "Threads",
                    {shown + edge, shown + (has_edge ? "; dashed: the data's edge" : ""), shown});
  if (array == nullptr) return;
  const bool together = alike && threads.data_edge && sheet.picture.planes->threads.tiling.size().z == 1;
  head_data(sheet, data_box, *array, draw_plane(sheet, data, together ? CameraId::threads : CameraId::data));
  if (close_ups) draw_close_ups(sheet, {box.left, close_up_top, box.right, box.bottom});
  if (!arrangement.stacked) sheet.layout.linked = {sheet.layout.panels.size() - 2, sheet.layout.panels.size() - 1};
}

void lay_out_volume(Sheet& sheet, Box box) {
  const bool narrow = box.width() < narrow_width;
  // In a low box, as in a comparison, there is no room for the data under the slices.
  const Array* array = box.height() >= 300 ? sheet.picture.main_array() : nullptr;
  const Box volume = narrow ? box.cut_top(box.height() * 0.48) : box.cut_left((box.width() - gutter) * 0.5);
  if (!narrow) box.cut_left(gutter - plane_margin);
  const bool apart = draw_volume(sheet, below_heading(volume));
  sheet.pen.heading(
      volume, "Threads",
      {sheet.hint(apart ? "drag to orbit, scroll to zoom" : "drag to orbit; too many blocks to pull apart"),
       sheet.hint("drag to orbit")});

  const auto [slices_box, data_box] = halves(box, true);
  const PlaneFit slices = fit_plane(sheet, Item::Kind::thread, below_heading(array != nullptr ? slices_box : box));
  const std::string shown = draw_plane(sheet, slices, CameraId::threads) ? ", showing " + labels_remark(sheet) : "";
  const auto indented = [](Box heading) {
    heading.left += plane_margin;
    return heading;
  };
  sheet.pen.heading(indented(slices_box), "Slices", {"the same threads, one z at a time" + shown, "one z at a time"});
  if (array == nullptr) return;
  const PlaneFit data = fit_plane(sheet, Item::Kind::element, below_heading(data_box));
  head_data(sheet, indented(data_box), *array, draw_plane(sheet, data, CameraId::data));
}

}  // namespace

void draw_mapping(Sheet& sheet, const Box& box) {
  const double lowest = sheet.picture.launch().data.rank == 1 ? 100 : 170;
  if (box.width() < 200 || box.height() < lowest) {
    sheet.pen.paragraph({{"There is no room for the picture.", Font::sans, sheet.pen.theme.muted}}, box, 14, 2);
    return;
  }
  constexpr std::array by_rank = {lay_out_vector, lay_out_image, lay_out_volume};
  by_rank[sheet.picture.launch().data.rank - 1](sheet, box);
}

Layout lay_out_mapping(const Picture& picture, const View& view, const Box& box, const Fonts& fonts, const Theme& theme,
                       const Picture* pinned) {
  Layout layout;
  Sheet sheet{picture, view, layout, Pen(layout.figure, fonts, theme)};
  Box body = box;
  draw_headline(sheet.pen, staged_headline(picture, pinned, view), body.cut_top(headline_height));
  draw_legend(sheet.pen, picture, body.cut_bottom(legend_height(box.width())), kinds_shown(picture, pinned, view));
  body.bottom -= 8;
  pinned != nullptr ? draw_comparison(sheet, *pinned, body) : draw_mapping(sheet, body);
  return layout;
}

}  // namespace gridscope
