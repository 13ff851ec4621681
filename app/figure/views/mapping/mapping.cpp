// The mapping view shows which thread gets which element.

#include "app/base/words.hpp"
#include "app/figure/plane/plane_panel.hpp"
#include "app/figure/stages.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/mapping/flat_memory.hpp"
#include "app/figure/views/mapping/flow_diagram.hpp"
#include "app/figure/views/mapping/folded_diagram.hpp"
#include "app/figure/views/mapping/mask_diagram.hpp"
#include "app/figure/views/mapping/photos.hpp"
#include "app/figure/views/mapping/printed_lines.hpp"
#include "app/figure/views/mapping/several_arrays.hpp"
#include "app/figure/views/mapping/two_sides.hpp"
#include "app/figure/views/mapping/volume_panel.hpp"

namespace gridscope {
namespace {

constexpr double gutter = 36;
constexpr double smallest_close_up = 130;

std::string order_remark(const FigureData& figure_data) {
  if (!is_linear(figure_data.launch())) return "in the grid's own shape";
  const Dim3& blocks = figure_data.planes->threads.tiling.tiles;
  if (blocks.x > 1 && blocks.y > 1)
    return fmt::format("{} of {}", counted(blocks.y, "line"), counted(blocks.x, "block"));
  return figure_data.launch().block_size() > record::warp_size ? "block after block, in warps of 32"
                                                               : "block after block";
}

void lay_out_vector(ViewContext& context, Box box) {
  constexpr double height_for_both = 390;
  if (box.height() < height_for_both) return draw_folded_diagram(context, box);
  const Tiling& tiling = context.figure_data.planes->threads.tiling;
  const bool one_line = context.layout.arrangement.one_line =
      context.view.held ? context.view.held->one_line : tiling.height() == 1;
  const double share = (one_line ? 0.75 : 0.6) + 0.04 * real(std::ssize(context.figure_data.planes->arrays) - 1);
  draw_folded_diagram(context, box.cut_top(std::min(box.height() * std::min(share, 0.8), 520.0)));
  if (!context.view.shows(Stage::threads)) return;
  box.top += 6;
  const Box heading = box.cut_top(heading_height);
  const PlaneFit fit = fit_plane(context, nullptr, box);
  const bool labelled = draw_plane(context, fit, CameraId::threads) == CellLabels::shown;
  const std::string how = labelled ? "showing " + labels_remark(context) : order_remark(context.figure_data);
  context.pen.heading(heading, "Every thread", {how + context.hint("; scroll to zoom, drag to pan"), how});
}

enum class Halves : std::uint8_t { side_by_side, stacked };

/// Returns the boxes of the threads and of the data, each with its heading.
std::pair<Box, Box> halves(Box box, Halves how) {
  const bool stacked = how == Halves::stacked;
  const Box first = stacked ? box.cut_top((box.height() - gutter / 2) / 2) : box.cut_left((box.width() - gutter) / 2);
  stacked ? box.cut_top(gutter / 2) : box.cut_left(gutter);
  return {first, box};
}

Box below_heading(Box box, double height = heading_height) {
  box.cut_top(height);
  return box;
}

/// Draws close-ups of the selected thread and its element, in the room that a wide launch leaves.
void draw_close_ups(ViewContext& context, const Box& box) {
  const FigureData& figure_data = context.figure_data;
  const auto [threads_box, data_box] = halves(box, Halves::side_by_side);
  const Focus focus = focus_on(figure_data, context.view.selected);
  // If the thread has no element, or the element has no thread, the nearest one is shown.
  const auto nearest = [](const Tiling& in, const Dim3& place) {
    return in.number_at(Dim3{std::min(place.x, in.size().x - 1), std::min(place.y, in.size().y - 1), 0});
  };
  const Tiling& threads = figure_data.planes->threads.tiling;
  const Tiling& data = figure_data.main_shown()->plane.tiling;
  const Count thread = focus.thread
                           ? *focus.thread
                           : nearest(threads, data.position_of(focus.elements.empty() ? 0 : focus.elements.front()));
  const Count element = focus.elements.empty() ? nearest(data, threads.position_of(thread)) : focus.elements.front();
  context.pen.heading(threads_box, "Close up",
                      {"showing " + labels_remark(context) + context.hint("; click above to look elsewhere"),
                       "showing " + labels_remark(context)});
  draw_close_up(context, {Item::Kind::thread, thread}, below_heading(threads_box, 24));
  draw_close_up(context, {Item::Kind::element, element}, below_heading(data_box, 24));
}

void lay_out_image(ViewContext& context, Box box) {
  const auto cell_size = [&](Halves how) {
    return fit_plane(context, nullptr, below_heading(halves(box, how).first)).square;
  };
  const std::optional<Arrangement>& held = context.view.held;
  Arrangement& arrangement = context.layout.arrangement;
  arrangement.stacked =
      held ? held->stacked : box.height() >= 300 && cell_size(Halves::stacked) > 1.15 * cell_size(Halves::side_by_side);
  const auto [threads_box, data_box] = halves(box, arrangement.stacked ? Halves::stacked : Halves::side_by_side);

  const ShownArray* array = context.figure_data.main_shown();
  const Box data_area = below_heading(data_box);
  const Box threads_area = below_heading(array != nullptr ? threads_box : box);
  // Threads and elements are drawn to one scale, unless that would make one of the two a speck.
  const double threads_size = fit_plane(context, nullptr, threads_area).square;
  const double data_size = array != nullptr ? fit_plane(context, array, data_area).square : threads_size;
  double size = std::min(threads_size, data_size);
  if (held && held->cell_size < size && size < 1.6 * held->cell_size) size = held->cell_size;
  arrangement.cell_size = size;
  const bool alike = std::max(threads_size, data_size) < 2.5 * size;
  const double largest = alike ? size : largest_fitted_cell;

  PlaneFit threads = fit_plane(context, nullptr, threads_area, largest);
  PlaneFit data = array != nullptr ? fit_plane(context, array, data_area, largest) : threads;
  const auto bottom_of = [](const PlaneFit& fit) { return fit.box.top + fit.extent.y * fit.cell.y + 1; };
  const double bottom = std::max(bottom_of(threads), bottom_of(data));
  const double close_up_top = bottom + std::max(data.outer.bottom - data.box.bottom, plane_rim + axis_name_room) + 10;
  const bool close_ups = context.view.shows(Stage::arrows) && !arrangement.stacked && array != nullptr && size < 12 &&
                         box.bottom - close_up_top >= smallest_close_up;
  if (close_ups) threads.box.bottom = data.box.bottom = bottom;

  draw_threads_heading(context, threads_box, threads, draw_plane(context, threads, CameraId::threads));
  if (array == nullptr) return;
  const bool together = alike && threads.data_edge && context.figure_data.planes->threads.tiling.size().z == 1;
  draw_array_heading(context, data_box, *array,
                     draw_plane(context, data, together ? CameraId::threads : CameraId::data));
  if (close_ups) draw_close_ups(context, {box.left, close_up_top, box.right, box.bottom});
  if (!arrangement.stacked)
    context.layout.linked = {context.layout.panels.size() - 2, context.layout.panels.size() - 1};
}

void lay_out_volume(ViewContext& context, Box box) {
  const bool narrow = box.width() < narrow_width;
  // In a low box, as in a comparison, there is no room for the data under the slices.
  const ShownArray* array = box.height() >= (narrow ? 400 : 300) ? context.figure_data.main_shown() : nullptr;
  const Box volume = narrow ? box.cut_top(box.height() * 0.48) : box.cut_left((box.width() - gutter) * 0.5);
  if (!narrow) box.cut_left(gutter - plane_margin);
  const bool apart = draw_volume(context, below_heading(volume));
  context.pen.heading(
      volume, "Threads",
      {context.hint(apart ? "drag to orbit, scroll to zoom" : "drag to orbit; too many blocks to pull apart"),
       context.hint("drag to orbit")});

  const auto [slices_box, data_box] = halves(box, Halves::stacked);
  const PlaneFit slices = fit_plane(context, nullptr, below_heading(array != nullptr ? slices_box : box));
  const std::string shown =
      draw_plane(context, slices, CameraId::threads) == CellLabels::shown ? ", showing " + labels_remark(context) : "";
  const auto indented = [](Box heading) {
    heading.left += plane_margin;
    return heading;
  };
  context.pen.heading(indented(slices_box), "Slices", {"the same threads, one z at a time" + shown, "one z at a time"});
  if (array == nullptr) return;
  if (context.figure_data.arrays_with(*context.figure_data.memory_of(block_in_view(context.figure_data, context.view)))
          .size() > 1)
    return draw_several_arrays(context, data_box, Tiles::arrays);
  const PlaneFit data = fit_plane(context, array, below_heading(data_box));
  draw_array_heading(context, indented(data_box), *array, draw_plane(context, data, CameraId::data));
}

double drawing_height(const FigureData& figure_data, double width) {
  const bool narrow = width < narrow_width;
  const Tiling& threads = figure_data.planes->threads.tiling;
  const double arrays = real(std::ssize(figure_data.planes->arrays));
  switch (figure_data.planes->drawing) {
    case Drawing::arrows: return (threads.height() == 1 ? 280 : 400) + 32 * std::clamp(arrays - 1, 0.0, 3.0);
    case Drawing::flow: return flow_height(figure_data);
    case Drawing::several_arrays: return narrow ? std::min((arrays + 1.5) * 0.4, 1.9) * width : width * 0.95;
    case Drawing::volume: return narrow ? 2 * width : 0.58 * width;
    case Drawing::lines:
      return std::min(real(figure_data.launch().threads()) * 30 + real(figure_data.launch().blocks()) * 60, 420.0);
    case Drawing::image: break;
  }
  const double panel_width = narrow ? width : width / 2;
  const double shape = std::clamp(real(threads.height()) / real(threads.width()), 0.3, 1.2);
  const double panel = heading_height + 2 * plane_margin + (panel_width - plane_margin) * shape;
  return narrow ? 2 * panel + 12 : panel + 170;
}

double mapping_height(const FigureData& figure_data, const View& view, double width) {
  constexpr double close_ups_height = 150;
  if (shows_photos(figure_data, view)) return photos_height(figure_data, width);
  // With the flat memory under it, an image has no close-ups.
  const double saved = figure_data.planes->drawing == Drawing::image && width >= narrow_width ? close_ups_height : 0;
  return drawing_height(figure_data, width) + mask_diagram_height(figure_data) + two_sides_height(figure_data, view) +
         (view.flat ? flat_memory_height - saved : 0);
}

Point smallest_box(const FigureData& figure_data) { return {300, figure_data.launch().data.rank == 1 ? 100.0 : 170.0}; }

void draw_mapping(ViewContext& context, Box box) {
  if (shows_photos(context.figure_data, context.view)) return draw_photos(context, box);
  const Drawing drawing = context.figure_data.planes->drawing;
  const ShownArray* main = context.figure_data.main_shown();
  const bool has_rows = main != nullptr && context.figure_data.main_array()->shape.rank > 1 && drawing != Drawing::flow;
  if (context.view.flat && has_rows && box.height() >= smallest_box(context.figure_data).y + flat_memory_height + 40) {
    draw_flat_memory(context, box.cut_bottom(flat_memory_height));
    box.bottom -= 8;
  }
  const double masks = mask_diagram_height(context.figure_data);
  if (masks > 0 && box.height() >= smallest_box(context.figure_data).y + masks)
    draw_mask_diagram(context, box.cut_top(masks));
  const double sides = two_sides_height(context.figure_data, context.view);
  if (sides > 0 && box.height() >= 2 * smallest_box(context.figure_data).y + sides)
    draw_two_sides(context, box.cut_top(sides));
  switch (drawing) {
    case Drawing::arrows: return lay_out_vector(context, box);
    case Drawing::flow: return draw_flow_diagram(context, box);
    case Drawing::image: return lay_out_image(context, box);
    case Drawing::several_arrays: return draw_several_arrays(context, box, Tiles::threads_and_arrays);
    case Drawing::volume: return lay_out_volume(context, box);
    case Drawing::lines: return draw_printed_lines(context, box);
  }
}

std::string alt_text(const FigureData& figure_data, const FigureData* pinned, const View& view) {
  if (shows_photos(figure_data, view))
    return "The images before and after the launch, with the blocks drawn over the result.";
  const Array* array = figure_data.main_array();
  const std::string data = array == nullptr ? "the data" : "the array " + array->name;
  // The descriptions are in the order of `Drawing`.
  const std::array<std::string, 6> looks = {
      fmt::format("Blocks of threads in a row, with an arrow from each thread to its element of {} below.", data),
      fmt::format("Blocks of threads in a row, with arrows from what they read above to {} below.", data),
      fmt::format("A grid of blocks of threads with the outline of the data over it, next to {} coloured by block.",
                  data),
      fmt::format("A grid of blocks of threads, next to {} and the other arrays, each coloured by block.", data),
      fmt::format("Blocks of threads as cubes, next to the same threads and {} as slices along z.", data),
      "A card for each block, with the line that each of its threads prints."};
  constexpr std::array<std::pair<CellCode, std::string_view>, 7> marks = {
      {{cell::read_only, "Elements that are only read are hollow."},
       {cell::filtered, "Filtered threads are hatched."},
       {cell::illegal, "Illegal accesses are crossed."},
       {cell::stray, "Out-of-bounds threads that run are underlined."},
       {cell::several, "Elements that threads race on have a filled corner."},
       {cell::unset, "Elements without a value are red and dotted."},
       {cell::unwritten, "Untouched elements are dotted."}}};
  std::string text = looks[static_cast<std::size_t>(figure_data.planes->drawing)];
  for (const auto& [code, sentence] : marks) {
    if ((kinds_shown(figure_data, pinned, view) & code) != 0) text += fmt::format(" {}", sentence);
  }
  return text;
}

std::vector<ComparedCount> compared_counts(const FigureData& figure_data) {
  const Counts& counts = figure_data.report.counts;
  const ArrayCounts main = counts.main_array ? counts.arrays[*counts.main_array] : ArrayCounts();
  return {{"illegal accesses", counts.threads(is_illegal).count},
          {"unwritten elements", main.unwritten.count},
          {"elements with several writers", main.multi_written.count},
          {"filtered threads", counts.threads(is_filtered).count}};
}

/// A pair of one-dimensional launches shows only their diagrams.
std::optional<double> height_of_pair(const FigureData& current, const FigureData& pinned) {
  const bool both_arrows = current.planes->drawing == Drawing::arrows && pinned.planes->drawing == Drawing::arrows;
  return both_arrows ? std::optional(600.0) : std::nullopt;
}

}  // namespace

constexpr ViewType mapping_view = {
    .title = "Mapping",
    .question = "Which thread gets which element?",
    .alt_text = alt_text,
    .headline = staged_headline,
    .smallest_box = smallest_box,
    .draw = draw_mapping,
    .legend =
        [](const Pen& pen, const FigureData& figure_data, const View& view) {
          if (shows_photos(figure_data, view)) return photos_legend(pen, figure_data);
          return mapping_legend(pen, figure_data, kinds_shown(figure_data, nullptr, view));
        },
    .height = mapping_height,
    .comparison = {.when_equal = "As many threads are filtered in both",
                   .counts = compared_counts,
                   .height = height_of_pair,
                   .legend =
                       [](const Pen& pen, const FigureData& current, const FigureData& pinned, const View& view) {
                         return mapping_legend(pen, current, kinds_shown(current, &pinned, view));
                       }},
    .explains = Explains::accesses,
    .labels = LabelChoice::threads_and_elements,
    .has_stages = true};

}  // namespace gridscope
