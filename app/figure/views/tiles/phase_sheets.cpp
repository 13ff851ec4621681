#include "app/figure/views/tiles/phase_sheets.hpp"

#include "app/analysis/tiles/regions.hpp"
#include "app/base/words.hpp"
#include "app/figure/parts/cell_panel.hpp"
#include "app/figure/views/tiles/tile_words.hpp"

namespace gridscope {
namespace {

using SheetRole = PhaseSheet::Role;

/// Past this many boxes, a set of elements is drawn as the one box around them all.
constexpr std::size_t most_boxes = 600;
constexpr double smallest_mark = 3;

std::vector<Count> elements_of(const BlockFlow& flow, const std::vector<HoldingId>& holdings, std::size_t array) {
  std::vector<Count> elements;
  for (const HoldingId id : holdings) {
    if (flow.trace.holdings[id].array == array) elements.push_back(flow.trace.holdings[id].element);
  }
  return elements;
}

std::vector<Count> own_stores(const FigureData& figure_data, std::size_t array) {
  std::vector<Count> elements;
  for (const Holding& each : figure_data.analyses.flow->trace.holdings) {
    if (each.array == array && is_followed(figure_data, each)) elements.push_back(each.element);
  }
  return elements;
}

/// Returns what the phase loads, and what shared memory still holds from earlier ones.
std::vector<HoldingId> loads_in_use(const Phase& phase) {
  std::vector<HoldingId> loads = phase.loads;
  for (const FlowCell& cell : phase.cells) {
    if (cell.source) loads.push_back(*cell.source);
  }
  return loads;
}

Box box_around(const std::vector<Box>& boxes) {
  Box all = boxes.front();
  for (const Box& box : boxes) all = all.including(box.origin()).including({box.right, box.bottom});
  return all;
}

void mark_elements(Pen& pen, const Sheet& sheet, std::vector<Count> elements, const Colour& fill,
                   const Stroke& stroke = {}) {
  std::vector<Box> boxes = sheet.boxes_of(std::move(elements));
  const bool is_ragged = boxes.size() > 1 && stroke.colour.alpha > 0 && std::min(sheet.cell().x, sheet.cell().y) < 6;
  if (boxes.size() > most_boxes || is_ragged) boxes = {box_around(boxes)};
  for (const Box& box : boxes)
    pen.add(Rect{Box::around(box.centre(), std::max(box.width(), smallest_mark), std::max(box.height(), smallest_mark)),
                 fill, stroke});
}

const ArrayImage* image_for(const FigureData& figure_data, const PhaseSheet& placed) {
  for (const ArrayImage& image : figure_data.planes->images) {
    if (image.array == placed.sheet.array && (image.moment == Moment::after) == (placed.role == SheetRole::output))
      return &image;
  }
  return nullptr;
}

class SheetPainter {
 public:
  SheetPainter(ViewContext& context, const Phase& phase, const PhaseSheet& placed)
      : context_(context),
        pen_(context.pen),
        flow_(*context.figure_data.analyses.flow),
        phase_(phase),
        placed_(placed),
        sheet_(placed.sheet),
        array_(flow_.arrays[flow_.place_of(sheet_.array)]),
        image_(image_for(context.figure_data, placed)),
        swatch_(
            pen_.theme.hues[placed.role == SheetRole::output ? output_hue(flow_) : input_hue(flow_, sheet_.array)]) {}

  void draw() {
    placed_.role == SheetRole::shared ? draw_shared() : image_ != nullptr ? draw_photo() : draw_global();
    if (placed_.role != SheetRole::shared) add_sheet_panel(context_, sheet_);
    const bool is_output = placed_.role == SheetRole::output;
    const bool is_tiny = image_ != nullptr && placed_.role == SheetRole::input;
    if (!is_tiny)
      mark_elements(
          pen_, sheet_,
          is_output ? own_stores(context_.figure_data, sheet_.array) : elements_of(flow_, phase_.used, sheet_.array),
          {}, {pen_.theme.ink, 2});
  }

 private:
  const Holding& holding(HoldingId id) const { return flow_.trace.holdings[id]; }
  const Launch& launch() const { return context_.figure_data.launch(); }

  void draw_photo() {
    if (placed_.role == SheetRole::close_up) {
      draw_image(
          pen_, sheet_.box,
          std::make_shared<const Raster>(part_of(context_.figure_data.trace, *image_, sheet_.columns, sheet_.rows)));
      mark_elements(pen_, sheet_, array_.halo, pen_.theme.paper.faded(0.55));
      rule_sheet(pen_, sheet_, opaque(0xffffff).faded(0.8));
      std::vector<Count> own;
      std::ranges::set_difference(array_.loaded, array_.halo, std::back_inserter(own));
      mark_elements(pen_, sheet_, own, {}, {pen_.theme.ink, 1.2});
      return pen_.add(Rect{.box = sheet_.box, .stroke = {pen_.theme.hues[halo_hue].strong, 2.5}});
    }
    draw_image(pen_, sheet_.box, image_->raster);
    const bool is_output = placed_.role == SheetRole::output;
    if (is_output) draw_blocks_over(context_, sheet_);
    const std::optional<Box> part = part_in_phase(flow_, phase_, placed_);
    if (!part) return;
    pen_.add(Rect{.box = *part, .stroke = {opaque(0xffffff), 5}});
    pen_.add(Rect{.box = *part, .stroke = {is_output ? light_theme.ink : pen_.theme.hues[halo_hue].strong, 2.5}});
  }

  void draw_global() {
    const bool is_output = placed_.role == SheetRole::output;
    const std::vector<HoldingId> now = is_output ? phase_.stores : loads_in_use(phase_);
    const std::vector<Count> elements = is_output ? array_.stored : elements_of(flow_, now, sheet_.array);
    pen_.add(Rect{.box = sheet_.box, .fill = pen_.theme.paper});
    if (!is_output && flow_.phases.size() > 1)
      mark_elements(pen_, sheet_, array_.loaded, mix(pen_.theme.paper, swatch_.pale, 0.35));
    mark_elements(pen_, sheet_, elements, swatch_.pale);
    if (!is_output) mark_elements(pen_, sheet_, halo_among(elements), pen_.theme.hues[halo_hue].pale);
    rule_sheet(pen_, sheet_, pen_.theme.rule);
    pen_.add(Rect{.box = sheet_.box, .stroke = {pen_.theme.muted.faded(0.6)}});
    if (const std::optional<Box> part = part_in_phase(flow_, phase_, placed_))
      pen_.add(Rect{.box = *part, .stroke = {swatch_.strong, 2}});
    if (std::min(sheet_.cell().x, sheet_.cell().y) < 12) return;
    std::map<Count, Span> texts;
    for (const Holding& each : flow_.trace.holdings) {
      if (!is_output && each.array == sheet_.array && !each.is_written())
        texts[each.element] = {label_of_cell(context_, each), Font::mono, pen_.theme.muted};
    }
    for (const HoldingId id : now) {
      if (holding(id).array == sheet_.array)
        texts[holding(id).element] = {label_of_cell(context_, holding(id)), Font::mono, pen_.theme.ink};
    }
    write_in_sheet(pen_, sheet_, {texts.begin(), texts.end()});
  }

  std::vector<Count> halo_among(std::vector<Count> elements) const {
    std::erase_if(elements, [&](Count element) { return !std::ranges::binary_search(array_.halo, element); });
    return elements;
  }

  void draw_shared() {
    const Count first_thread = flow_.trace.thread - flow_.trace.thread % launch().block_size();
    const Point size = sheet_.cell();
    Cells cells{.codes = std::vector<CellCode>(sheet_.pitch * (sheet_.rows.end - sheet_.rows.begin), cell::unwritten),
                .style = std::min(size.x, size.y) < 5 ? CellStyle::field : CellStyle::joined,
                .origin = sheet_.box.origin()};
    for (Count i = 0; i < sheet_.columns.end; ++i) cells.columns.push_back({real(i) * size.x, real(i + 1) * size.x});
    for (Count i = 0; i < sheet_.rows.end - sheet_.rows.begin; ++i)
      cells.rows.push_back({real(i) * size.y, real(i + 1) * size.y});
    std::vector<std::pair<Count, Span>> texts;
    PanelCells loaders;
    for (const FlowCell& cell : phase_.cells) {
      const Holding& each = holding(cell.holding);
      if (each.array != sheet_.array || !sheet_.shows(each.element)) continue;
      cells.codes[each.element - sheet_.rows.begin * sheet_.pitch] = code_of_cell(flow_, cell);
      texts.emplace_back(each.element, Span{label_of_cell(context_, each), Font::mono, pen_.theme.ink});
      const Count thread = first_thread + each.thread;
      loaders.cells.push_back({Item::Kind::thread, {thread, thread + 1}, sheet_.box_of(each.element)});
    }
    pen_.add(std::move(cells));
    write_in_sheet(pen_, sheet_, texts);
    add_cell_panel(context_.layout, sheet_.box, std::move(loaders));
  }

  ViewContext& context_;
  Pen& pen_;
  const BlockFlow& flow_;
  const Phase& phase_;
  const PhaseSheet& placed_;
  const Sheet& sheet_;
  const FlowArray& array_;
  const ArrayImage* image_;
  Swatch swatch_;
};

/// A volume shows the slice that the followed thread works in, and a long vector is wrapped.
Sheet sheet_in_phase(const FigureData& figure_data, const Phase& phase, const FlowArray& array, SheetRole role) {
  constexpr Count longest_line = 32;
  const BlockFlow& flow = *figure_data.analyses.flow;
  Shape shape = array.shape;
  if (shape.rank == 1 && shape.size.x > longest_line) {
    const auto line = std::max(longest_line, static_cast<Count>(std::sqrt(real(shape.size.x))));
    shape = {{line, ceil_div(shape.size.x, line)}, 2};
  }
  Sheet sheet = sheet_of(figure_data.launch(), array.array, shape);
  if (shape.rank < 3) return sheet;
  std::vector<Count> touched = elements_of(flow, role == SheetRole::output ? phase.stores : phase.used, array.array);
  if (role == SheetRole::output && !own_stores(figure_data, array.array).empty() && flow.phases.size() == 1)
    touched = own_stores(figure_data, array.array);
  for (const FlowCell& cell : touched.empty() && role == SheetRole::input ? phase.cells : std::vector<FlowCell>()) {
    if (!cell.source || flow.trace.holdings[*cell.source].array != array.array ||
        !is_followed(figure_data, flow.trace.holdings[cell.holding]))
      continue;
    touched.push_back(flow.trace.holdings[*cell.source].element);
  }
  if (touched.empty()) touched = role == SheetRole::input ? elements_of(flow, phase.loads, array.array) : array.stored;
  std::ranges::sort(touched);
  const Count z =
      touched.empty() ? 0 : std::clamp<Count>(shape.size.position(touched[touched.size() / 2]).z, 0, shape.size.z - 1);
  sheet.rows = {z * shape.size.y, (z + 1) * shape.size.y};
  return sheet;
}

}  // namespace

std::vector<PhaseSheet> sheets_of_phase(const FigureData& figure_data, const Phase& phase) {
  constexpr Count most_close_cells = Count{96} * 96;
  const BlockFlow& flow = *figure_data.analyses.flow;
  std::vector<PhaseSheet> sheets;
  const auto add = [&](const FlowArray& array, SheetRole role) {
    sheets.push_back({role, sheet_in_phase(figure_data, phase, array, role)});
  };
  for (const FlowArray& array : flow.arrays) {
    const bool is_output = array.use == FlowArray::Use::output;
    if (array.use == FlowArray::Use::input || (is_output && !array.loaded.empty() && !flow.product))
      add(array, SheetRole::input);
    if (array.use == FlowArray::Use::shared && figure_data.launch().arrays[array.array].elements() > 0)
      add(array, SheetRole::shared);
    if (is_output) add(array, SheetRole::output);
  }
  const auto widest =
      std::ranges::max_element(flow.arrays, {}, [](const FlowArray& each) { return each.loaded.size(); });
  if (widest == flow.arrays.end() || widest->halo.empty() || widest->shape.rank != 2 ||
      std::ranges::count(sheets, SheetRole::shared, &PhaseSheet::role) > 0)
    return sheets;
  Sheet close = sheet_of(figure_data.launch(), widest->array, widest->shape);
  const auto [first, size] = region_around(widest->loaded, widest->shape);
  close.columns = {first.x / close.each, ceil_div(first.x + size.x, close.each)};
  close.rows = {first.y, first.y + size.y};
  if (size.volume() / close.each <= most_close_cells) sheets.push_back({SheetRole::close_up, close});
  return sheets;
}

void draw_phase_sheet(ViewContext& context, const Phase& phase, const PhaseSheet& placed, const Box& room) {
  const Sheet& sheet = placed.sheet;
  const Array& array = context.figure_data.launch().arrays[sheet.array];
  const Box heading{sheet.box.left, sheet.box.top - tight_heading_height, std::max(room.right, sheet.box.right),
                    sheet.box.top};
  std::vector<std::string> remarks = {placed.role == SheetRole::shared         ? "shared"
                                      : placed.role == SheetRole::output       ? "written"
                                      : array.space == record::Space::constant ? "constant"
                                                                               : "read"};
  if (array.shape.rank == 3) {
    const std::string slice = fmt::format("z = {}", sheet.rows.begin / array.shape.size.y);
    remarks = {remarks.front() + "; " + slice, slice};
  }
  placed.role == SheetRole::close_up ? context.pen.heading(heading, "What the block reads", {})
                                     : context.pen.heading(heading, array.name, remarks);
  SheetPainter(context, phase, placed).draw();
}

std::optional<Box> part_in_phase(const BlockFlow& flow, const Phase& phase, const PhaseSheet& placed) {
  const Sheet& sheet = placed.sheet;
  const std::vector<Box> boxes =
      sheet.boxes_of(placed.role == SheetRole::output ? flow.arrays[flow.place_of(sheet.array)].stored
                                                      : elements_of(flow, loads_in_use(phase), sheet.array));
  if (boxes.empty()) return std::nullopt;
  const Box all = box_around(boxes);
  return Box::around(all.centre(), std::max(all.width(), 2 * smallest_mark), std::max(all.height(), 2 * smallest_mark));
}

}  // namespace gridscope
