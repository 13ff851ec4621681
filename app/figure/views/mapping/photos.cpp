#include "app/figure/views/mapping/photos.hpp"

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/focus.hpp"
#include "app/figure/parts/sheet.hpp"
#include "app/figure/parts/strip.hpp"

#include <ranges>
#include <utility>

namespace gridscope {
namespace {

constexpr std::size_t most_photos = 4;
constexpr double photo_gap = 28;
constexpr double pixel_row_height = 104;

std::span<const ArrayImage> photos_of(const FigureData& figure_data) {
  const std::span images(figure_data.planes->images);
  return images.last(std::min(images.size(), most_photos));
}

Sheet photo_sheet(const FigureData& figure_data, const ArrayImage& image) {
  return sheet_of(figure_data.launch(), image.array, figure_data.launch().arrays[image.array].shape);
}

/// Returns the cells that the largest photo takes, with the threads past its edges.
Point extent_of_photos(const FigureData& figure_data) {
  Point extent{1, 1};
  for (const ArrayImage& image : photos_of(figure_data)) {
    const Sheet sheet = photo_sheet(figure_data, image);
    const Point own = sheet.cells() + overhang_of(figure_data, sheet);
    extent = {std::max(extent.x, own.x), std::max(extent.y, own.y)};
  }
  return extent;
}

/// Returns the example thread's accesses, if they are few enough to draw one by one.
std::vector<Touch> pixel_touches(const FigureData& figure_data, const std::optional<Item>& selected) {
  constexpr std::size_t most_touches = 8;
  const std::optional<Count> thread = focus_on(figure_data, selected).thread;
  const std::optional<ThreadDetail> detail = thread ? figure_data.trace.detail_of(*thread) : std::nullopt;
  std::vector<Touch> touches = detail ? figure_data.trace.touches(*detail) : std::vector<Touch>();
  const auto is_pixel = [&](const Touch& touch) {
    return touch.performed && figure_data.launch().arrays[touch.array].channels > 0;
  };
  if (touches.size() > most_touches || !std::ranges::all_of(touches, is_pixel)) touches.clear();
  std::ranges::stable_sort(touches, {}, &Touch::writes);
  return touches;
}

/// Each access is a swatch of its channel's colour, with its value above its index.
void draw_pixel_row(ViewContext& context, const std::vector<Touch>& touches, const Box& box) {
  constexpr double arrow_room = 54;
  constexpr std::array<std::uint32_t, 4> channel_colours = {0xe5484d, 0x30a46c, 0x3e63dd, 0x888888};
  Pen& pen = context.pen;
  const double width = std::min(130.0, (box.width() - arrow_room) / real(std::ssize(touches)));
  Box row = Box::around(box.centre(), width * real(std::ssize(touches)) + arrow_room, box.height() - 2 * part_gap);
  const Box names = row.cut_bottom(26);
  bool has_written = false;
  for (const Touch& touch : touches) {
    const Array& array = context.figure_data.launch().arrays[touch.array];
    if (touch.writes() && !std::exchange(has_written, true)) {
      const Box gap = row.cut_left(arrow_room).grown(-10);
      pen.arrow({{gap.left, gap.centre().y}, {gap.right, gap.centre().y}}, {pen.theme.ink, 2}, 10);
    }
    const Box swatch = row.cut_left(width).grown(-2);
    const bool has_colour =
        array.channels > 2 && array.element.numbers() == 1 && pen.theme.accent != print_theme.accent;
    const Colour colour = opaque(channel_colours[has_colour ? touch.element % array.channels : 3]);
    pen.add(Rect{swatch, mix(pen.theme.paper, colour, 0.25), {colour, 1.5}, 6});
    const NumberType type = array.element.number.bits == touch.site.type.bits ? array.element.number : touch.site.type;
    write_in(pen, swatch, {brief_value(touch.bits, type), Font::mono_bold, pen.theme.ink}, 22);
    write_in(pen, {swatch.left, names.top, swatch.right, names.bottom},
             {element_name(array, touch.element), Font::mono, pen.theme.ink}, 17);
  }
}

void draw_photo(ViewContext& context, const ArrayImage& image, Box room, double scale) {
  const FigureData& figure_data = context.figure_data;
  const Array& array = figure_data.launch().arrays[image.array];
  Sheet sheet = photo_sheet(figure_data, image);
  const Box heading = room.cut_top(heading_height);
  sheet.fit({room.left, room.top, room.left + std::max(sheet.cells().x * scale, 24.0), room.bottom}, scale);
  const std::string when = image.moment == Moment::before ? "before" : "after";
  const std::string size = fmt::format("{}; {} pixels", when, product_text(array.pixels(), 2));
  context.pen.heading(heading, array.name, {size + " of " + counted(array.channels, "channel"), size, when});
  draw_image(context.pen, sheet.box, image.raster);
  if (image.moment == Moment::after) draw_blocks_over(context, sheet);
  add_sheet_panel(context, sheet);
}

}  // namespace

bool shows_photos(const FigureData& figure_data, const View& view) {
  return !figure_data.planes->images.empty() && view.element_labels == ElementLabels::value &&
         view.shows(Stage::arrows) && !view.flat;
}

double photos_height(const FigureData& figure_data, double width) {
  const Point extent = extent_of_photos(figure_data);
  const double count = real(std::ssize(photos_of(figure_data)));
  const double each = width < narrow_width ? width : (width - photo_gap * (count - 1)) / count;
  const double height = heading_height + part_gap + each * std::clamp(extent.y / extent.x, 0.1, 1.0);
  return (width < narrow_width ? count : 1) * height + (pixel_touches(figure_data, {}).empty() ? 0 : pixel_row_height);
}

void draw_photos(ViewContext& context, Box box) {
  const std::span photos = photos_of(context.figure_data);
  const std::vector<Touch> touches = pixel_touches(context.figure_data, context.view.selected);
  const bool has_row = !pixel_touches(context.figure_data, {}).empty() && box.height() > 3 * pixel_row_height;
  if (has_row) box.bottom -= pixel_row_height;
  const Point extent = extent_of_photos(context.figure_data);
  const Count count = std::ssize(photos);
  const auto room_with = [&](Count columns) {
    return Point{(box.width() + photo_gap) / real(columns) - photo_gap,
                 box.height() / real(ceil_div(count, columns)) - part_gap};
  };
  const auto scale_with = [&](Count columns) {
    return std::max(std::min(room_with(columns).x / extent.x, (room_with(columns).y - heading_height) / extent.y),
                    1e-9);
  };
  const Count columns = std::ranges::max(std::views::iota(Count{1}, count + 1), {}, scale_with);
  const double scale = scale_with(columns);
  const Point size{std::min(std::max(extent.x * scale, 240.0), room_with(columns).x),
                   std::min(std::max(extent.y * scale, 24.0) + heading_height, room_with(columns).y)};
  const Point pitch = size + Point{photo_gap, part_gap};
  const double left = box.centre().x - (pitch.x * real(columns) - photo_gap) / 2;
  double bottom = box.top;
  for (Count i = 0; i < count; ++i) {
    const Count row = i / columns;
    const Point corner{left + pitch.x * real(i % columns), box.top + pitch.y * real(row)};
    bottom = corner.y + size.y;
    draw_photo(context, photos[i], {corner.x, corner.y, corner.x + size.x, bottom}, scale);
  }
  if (has_row && !touches.empty())
    draw_pixel_row(context, touches, {box.left, bottom + 6, box.right, bottom + 6 + pixel_row_height});
}

Legend photos_legend(const Pen& pen, const FigureData& figure_data) {
  const auto has_clear = [](const ArrayImage& image) { return std::ranges::count(image.raster->pixels, 0) > 0; };
  const CellCode beside = figure_data.planes->threads.kinds() & (cell::filtered | cell::illegal | cell::stray);
  Legend legend = mapping_legend(pen, figure_data, beside);
  if (std::ranges::any_of(photos_of(figure_data), has_clear)) legend.push_back({{cell::unwritten}, "never written"});
  if ((figure_data.planes->kinds & cell::several) != 0)
    legend.push_back({{cell::hue(0) | cell::several}, "written by several: red"});
  return legend;
}

}  // namespace gridscope
