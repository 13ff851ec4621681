#include "app/figure/parts/sheet.hpp"

#include "app/figure/parts/strip.hpp"

#include <map>

namespace gridscope {
namespace {

constexpr double thinnest_sheet = 24;

class SheetPanel final : public Panel {
 public:
  SheetPanel(const Sheet& sheet, std::string name) : Panel(sheet.box), sheet_(sheet), name_(std::move(name)) {}

  std::optional<Item> pick(const Point& at) const override {
    if (!box.contains(at)) return std::nullopt;
    const Count column = sheet_.columns.begin + static_cast<Count>((at.x - box.left) / sheet_.cell().x);
    const Count row = sheet_.rows.begin + static_cast<Count>((at.y - box.top) / sheet_.cell().y);
    return Item{Item::Kind::element, row * sheet_.pitch + column * sheet_.each, name_};
  }

  std::vector<Point> outline(const Item& item) const override {
    const bool holds = item.kind == Item::Kind::element && item.array == name_ && sheet_.shows(item.number);
    return holds ? corners_of(sheet_.box_of(item.number)) : std::vector<Point>();
  }

 private:
  Sheet sheet_;
  std::string name_;
};

/// Returns the threads along each axis, if each has the pixel at its own place.
std::optional<Dim3> threads_over(const FigureData& figure_data, const Sheet& sheet) {
  const Launch& launch = figure_data.launch();
  if (launch.data.size != Dim3{sheet.columns.end, sheet.rows.end} || !index_follows_position(figure_data))
    return std::nullopt;
  return figure_data.planes->threads.tiling.size();
}

}  // namespace

bool Sheet::shows(Count element) const {
  const Spot spot = spot_of(element);
  return element >= 0 && spot.x >= columns.begin && spot.x < columns.end && spot.y >= rows.begin && spot.y < rows.end;
}

Box Sheet::box_of(const Range& across, const Range& down) const {
  const Point size = cell();
  return {box.left + real(across.begin - columns.begin) * size.x, box.top + real(down.begin - rows.begin) * size.y,
          box.left + real(across.end - columns.begin) * size.x, box.top + real(down.end - rows.begin) * size.y};
}

Box Sheet::box_of(Count element) const {
  const Spot spot = spot_of(element);
  return box_of({spot.x, spot.x + 1}, {spot.y, spot.y + 1});
}

std::vector<Box> Sheet::boxes_of(std::vector<Count> elements) const {
  std::erase_if(elements, [&](Count element) { return !shows(element); });
  std::ranges::sort(elements);
  std::vector<std::pair<Range, Range>> parts;
  // The key is a run of columns, and the value is the last part that has them.
  std::map<std::pair<Count, Count>, std::size_t> open;
  for (std::size_t i = 0; i < elements.size();) {
    const Spot first = spot_of(elements[i]);
    Range across{first.x, first.x};
    for (; i < elements.size() && spot_of(elements[i]).y == first.y && spot_of(elements[i]).x <= across.end; ++i)
      across.end = spot_of(elements[i]).x + 1;
    const auto [entry, is_new] = open.try_emplace({across.begin, across.end}, parts.size());
    if (!is_new && parts[entry->second].second.end == first.y) {
      ++parts[entry->second].second.end;
    } else {
      entry->second = parts.size();
      parts.emplace_back(across, Range{first.y, first.y + 1});
    }
  }
  std::vector<Box> boxes;
  boxes.reserve(parts.size());
  for (const auto& [across, down] : parts) boxes.push_back(box_of(across, down));
  return boxes;
}

void Sheet::fit(const Box& room, double largest_cell) {
  const Point space{std::max(room.width(), 1.0), std::max(room.height(), 1.0)};
  Point size = cells() * std::min({space.x / cells().x, space.y / cells().y, largest_cell});
  for (const int axis : {0, 1}) size[axis] = std::max(size[axis], std::min(thinnest_sheet, space[axis]));
  box = Box::around({room.centre().x, room.top + size.y / 2}, size.x, size.y);
}

Sheet sheet_of(const Launch& launch, std::size_t array, const Shape& shape) {
  const Array& described = launch.arrays[array];
  const Count each = described.channels > 0 ? described.channels / described.element.numbers() : 1;
  return {array, shape.size.x, each, {0, shape.size.x / each}, {0, std::max<Count>(shape.size.y * shape.size.z, 1)}};
}

void rule_sheet(Pen& pen, const Sheet& sheet, const Colour& colour) {
  constexpr double smallest_ruled_cell = 6;
  const Box& box = sheet.box;
  const Point size = sheet.cell();
  if (std::min(size.x, size.y) < smallest_ruled_cell) return;
  for (Count i = 1; i < sheet.columns.end - sheet.columns.begin; ++i)
    pen.line({box.left + real(i) * size.x, box.top}, {box.left + real(i) * size.x, box.bottom}, {colour, 0.7});
  for (Count i = 1; i < sheet.rows.end - sheet.rows.begin; ++i)
    pen.line({box.left, box.top + real(i) * size.y}, {box.right, box.top + real(i) * size.y}, {colour, 0.7});
}

void write_in_sheet(Pen& pen, const Sheet& sheet, const std::vector<std::pair<Count, Span>>& texts) {
  const Point room = sheet.cell();
  const double width = room.x * 0.86 - 2;
  const double smallest = std::max(9.0, pen.smallest_text);
  double size = std::min(room.y * 0.62, std::max(13.0, room.y * 0.45));
  const auto fitting = [&](Span span) {
    if (pen.size_to_fit({span}, size, width) < smallest) span.text = with_fewer_digits(span.text);
    return span;
  };
  if (size < smallest) return;
  for (const auto& [element, span] : texts) size = pen.size_to_fit({fitting(span)}, size, width);
  for (const auto& [element, span] : texts) {
    if (size >= smallest && sheet.shows(element))
      pen.text(fitting(span), sheet.box_of(element).centre(), size, Align::centre);
  }
}

void add_sheet_panel(ViewContext& context, const Sheet& sheet) {
  context.layout.panels.push_back(
      std::make_unique<SheetPanel>(sheet, context.figure_data.item_of(0, {sheet.array}).array));
}

Point overhang_of(const FigureData& figure_data, const Sheet& sheet) {
  const std::optional<Dim3> threads = threads_over(figure_data, sheet);
  if (!threads) return {};
  const Point cells = sheet.cells();
  return {std::clamp(real(threads->x) - cells.x, 0.0, cells.x / 2),
          std::clamp(real(threads->y) - cells.y, 0.0, cells.y / 2)};
}

void draw_blocks_over(ViewContext& context, const Sheet& sheet) {
  constexpr double closest_lines = 9;
  constexpr double thinnest_strip = 3;
  const std::optional<Dim3> threads = threads_over(context.figure_data, sheet);
  if (!threads) return;
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const Point cell = sheet.cell();
  const Point over = overhang_of(context.figure_data, sheet);
  Box grid = sheet.box_of({0, std::min(threads->x, sheet.columns.end)}, {0, std::min(threads->y, sheet.rows.end)});
  if (over.x > 0) grid.right += std::max(over.x * cell.x, thinnest_strip);
  if (over.y > 0) grid.bottom += std::max(over.y * cell.y, thinnest_strip);
  const auto strip = [&](const Box& box, const Range& columns, const Range& rows) {
    if (box.empty()) return;
    pen.single_cell(box, combined(context.figure_data.planes->threads.gather(std::vector{columns}, std::vector{rows})),
                    CellStyle::field);
  };
  strip({sheet.box.right, grid.top, grid.right, grid.bottom}, {sheet.columns.end, threads->x}, {0, threads->y});
  strip({grid.left, sheet.box.bottom, std::min(grid.right, sheet.box.right), grid.bottom}, {0, threads->x},
        {sheet.rows.end, threads->y});
  const Point pitch{cell.x * real(launch.block.size.x), cell.y * real(launch.block.size.y)};
  if (std::min(pitch.x, pitch.y) < closest_lines) return;
  const Stroke stroke{opaque(0xffffff).faded(pitch.x < 30 ? 0.5 : 0.9), pitch.x < 30 ? 0.7 : 1.5};
  for (Count i = 1; real(i) * pitch.x < grid.width() - 1; ++i)
    pen.line({grid.left + real(i) * pitch.x, grid.top}, {grid.left + real(i) * pitch.x, grid.bottom}, stroke);
  for (Count i = 1; real(i) * pitch.y < grid.height() - 1; ++i)
    pen.line({grid.left, grid.top + real(i) * pitch.y}, {grid.right, grid.top + real(i) * pitch.y}, stroke);
}

}  // namespace gridscope
