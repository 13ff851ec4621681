#include "app/figure/views/tiles/phase_diagram.hpp"

#include <set>

#include "app/figure/views/tiles/phase_sheets.hpp"
#include "app/figure/views/tiles/tile_words.hpp"

namespace gridscope {
namespace {

constexpr double sheet_gap = 34;
constexpr double largest_sheet_cell = 64;
constexpr std::size_t most_sheets_in_group = 4;

using SheetGroup = std::vector<PhaseSheet*>;

SheetGroup with_roles(std::vector<PhaseSheet>& sheets, std::initializer_list<PhaseSheet::Role> roles) {
  SheetGroup group;
  for (PhaseSheet& each : sheets) {
    if (std::ranges::count(roles, each.role) > 0 && group.size() < most_sheets_in_group) group.push_back(&each);
  }
  return group;
}

class PhaseDiagram {
 public:
  explicit PhaseDiagram(ViewContext& context)
      : context_(context),
        flow_(*context.figure_data.analyses.flow),
        phase_(flow_.phases[shown_step(flow_, context.view) - 1]),
        sheets_(sheets_of_phase(context.figure_data, phase_)) {}

  void draw(Box box) {
    constexpr double words_width = 330;
    const bool has_words_beside = has_tile_words(context_) && flow_.product && box.width() - box.height() > words_width;
    const double words = tile_words_height(box.width());
    const bool has_words = has_words_beside || (box.height() > 2.5 * words && has_tile_words(context_));
    const Box beside =
        box.cut_left(has_words_beside ? std::clamp(box.width() - 1.25 * box.height(), words_width, 480.0) : 0);
    if (has_words && !has_words_beside) box.bottom -= words;
    flow_.product ? place_product(box, *flow_.product) : place_in_line(box);
    double bottom = box.top;
    for (const auto& [placed, room] : placed_)
      bottom = std::max(bottom, placed->sheet.box.bottom + overhang_in(*placed).y * placed->sheet.cell().y);
    // A window shares its spare height between the top and the bottom. A page is cut off where the picture ends.
    const double lowered = context_.medium == Medium::window ? std::max(box.bottom - bottom, 0.0) / 3 : 0;
    bottom += lowered;
    for (const auto& [placed, room] : placed_) {
      placed->sheet.box.top += lowered;
      placed->sheet.box.bottom += lowered;
      draw_phase_sheet(context_, phase_, *placed, room);
    }
    if (flow_.product) draw_cross(*flow_.product);
    draw_loads();
    if (has_words_beside)
      draw_tile_words(context_, context_.pen,
                      {beside.left, beside.top + beside.height() * 0.3, beside.right - sheet_gap, beside.bottom});
    if (has_words && !has_words_beside)
      draw_tile_words(context_, context_.pen, {box.left, bottom + part_gap, box.right, box.bottom + words});
  }

 private:
  using Role = PhaseSheet::Role;

  Point overhang_in(const PhaseSheet& placed) const {
    const bool is_photo = context_.figure_data.launch().arrays[placed.sheet.array].channels > 0;
    return is_photo && placed.role == Role::output ? overhang_of(context_.figure_data, placed.sheet) : Point();
  }

  /// Sets the group's sheets side by side or one under another, whichever makes them larger. A small sheet, such as a
  /// filter, takes less room than the others.
  void place_group(const SheetGroup& group, const Box& box) {
    if (group.empty()) return;
    std::vector<double> shares;
    double longest = 1;
    for (const PhaseSheet* each : group) longest = std::max({longest, each->sheet.cells().x, each->sheet.cells().y});
    double total = 0;
    for (const PhaseSheet* each : group)
      total += shares.emplace_back(std::max(std::max(each->sheet.cells().x, each->sheet.cells().y) / longest, 0.4));
    const double gaps = real(std::ssize(group) - 1);
    const Point spare{box.width() - gaps * part_gap * 1.5,
                      box.height() - gaps * part_gap - (gaps + 1) * tight_heading_height};
    const Point first = group.front()->sheet.cells();
    const bool in_row = std::min(spare.x / total / first.x, (box.height() - tight_heading_height) / first.y) >=
                        std::min(box.width() / first.x, spare.y / total / first.y);
    Box rest = box;
    for (std::size_t i = 0; i < group.size(); ++i) {
      Sheet& sheet = group[i]->sheet;
      Box room = in_row ? rest.cut_left(spare.x * shares[i] / total)
                        : rest.cut_top(spare.y * shares[i] / total + tight_heading_height);
      in_row ? rest.left += part_gap* 1.5 : rest.top += part_gap;
      room.top += tight_heading_height;
      const Point whole = sheet.cells() + overhang_in(*group[i]);
      sheet.fit({room.left, room.top, room.left + room.width() * sheet.cells().x / whole.x,
                 room.top + room.height() * sheet.cells().y / whole.y},
                largest_sheet_cell);
      if (!in_row)
        rest.top -= std::max(room.bottom - sheet.box.bottom - overhang_in(*group[i]).y * sheet.cell().y, 0.0);
      placed_.emplace_back(group[i], room);
    }
  }

  /// The inputs, the shared memory and the outputs follow each other across the page, or down a narrow one.
  void place_in_line(Box box) {
    const SheetGroup inputs = with_roles(sheets_, {Role::input});
    const SheetGroup middle = with_roles(sheets_, {Role::shared, Role::close_up});
    const SheetGroup outputs = with_roles(sheets_, {Role::output});
    if (box.width() < 1.3 * box.height() && !middle.empty()) {
      Box above = box.cut_top(box.height() * 0.44);
      box.top += part_gap;
      place_group(inputs, above.cut_left((above.width() - part_gap * 1.5) * (inputs.size() > 1 ? 0.62 : 0.5)));
      above.left += part_gap * 1.5;
      place_group(outputs, above);
      return place_group(middle, box);
    }
    const double shares = (inputs.empty() ? 0 : 1) + (middle.empty() ? 0 : 1.15) + (outputs.empty() ? 0 : 1);
    const double width = (box.width() - 2 * sheet_gap) / std::max(shares, 1.0);
    for (const SheetGroup* group : {&inputs, &middle, &outputs}) {
      if (group->empty()) continue;
      place_group(*group, box.cut_left(width * (group == &middle ? 1.15 : 1)));
      box.left += sheet_gap;
    }
  }

  PhaseSheet& sheet_for(std::size_t place) {
    return *std::ranges::find(sheets_, flow_.arrays[place].array,
                              [](const PhaseSheet& each) { return each.sheet.array; });
  }

  /// As in the textbook, the right factor stands above the result, and the left factor beside it. Shared memory has the
  /// corner that is left.
  void place_product(const Box& box, const std::array<std::size_t, 3>& product) {
    PhaseSheet& left = sheet_for(product[0]);
    PhaseSheet& right = sheet_for(product[1]);
    PhaseSheet& result = sheet_for(product[2]);
    const SheetGroup shared = with_roles(sheets_, {Role::shared});
    const Point room{box.width() - sheet_gap, box.height() - 2 * tight_heading_height - part_gap};
    // No side is under a third of the longest, so that a thin matrix can still be seen.
    const Point own = result.sheet.cells();
    const double least = std::max({own.x, own.y, left.sheet.cells().x}) / 3;
    const double inner = std::max(left.sheet.cells().x, least);
    const Point outer{std::max(own.x, least), std::max(own.y, least)};
    const double corner = shared.empty() ? inner : std::max(inner, 0.8 * std::max(outer.x, outer.y));
    const double cell =
        std::clamp(std::min(room.x / (corner + outer.x), room.y / (corner + outer.y)), 1e-9, largest_sheet_cell);
    const double corner_width = shared.empty() ? corner * cell : std::min(room.x - outer.x * cell, 1.6 * corner * cell);
    const double x = box.left + (room.x - corner_width - outer.x * cell) / 2 + corner_width + sheet_gap;
    const double y = box.top + 2 * tight_heading_height + part_gap + corner * cell;
    result.sheet.box = {x, y, x + outer.x * cell, y + outer.y * cell};
    left.sheet.box = {x - sheet_gap - inner * cell, y, x - sheet_gap, result.sheet.box.bottom};
    const double under_right = y - tight_heading_height - part_gap;
    right.sheet.box = {x, under_right - inner * cell, result.sheet.box.right, under_right};
    for (PhaseSheet* each : {&left, &right, &result}) placed_.emplace_back(each, each->sheet.box);
    place_group(shared, {x - sheet_gap - corner_width, box.top + corner * cell * 0.1, x - sheet_gap - part_gap,
                         under_right - part_gap});
  }

  /// Dashed lines lead from the followed thread's result along its row of the left factor and its column of the right.
  void draw_cross(const std::array<std::size_t, 3>& product) {
    const Sheet& result = sheet_for(product[2]).sheet;
    const auto own = std::ranges::find_if(flow_.trace.holdings, [&](const Holding& each) {
      return each.array == result.array && is_followed(context_.figure_data, each);
    });
    if (own == flow_.trace.holdings.end()) return;
    const Box cell = result.box_of(own->element);
    const Stroke stroke{context_.pen.theme.ink.faded(0.7), 1, true};
    context_.pen.add(
        Rect{.box = {sheet_for(product[0]).sheet.box.left, cell.top, cell.left, cell.bottom}, .stroke = stroke});
    context_.pen.add(
        Rect{.box = {cell.left, sheet_for(product[1]).sheet.box.top, cell.right, cell.top}, .stroke = stroke});
  }

  /// An arrow leads from each tile to the shared array that holds it, or to its close-up.
  void draw_loads() {
    for (const auto& [from, from_room] : placed_) {
      const std::optional<Box> tile = from->role == Role::input ? part_in_phase(flow_, phase_, *from) : std::nullopt;
      std::set<std::size_t> filled;
      for (const FlowCell& cell : phase_.cells) {
        const Holding* source = cell.source ? &flow_.trace.holdings[*cell.source] : nullptr;
        if (source != nullptr && source->array == from->sheet.array && from->sheet.shows(source->element))
          filled.insert(flow_.trace.holdings[cell.holding].array);
      }
      for (const auto& [to, to_room] : placed_) {
        const bool holds =
            to->role == Role::close_up ? to->sheet.array == from->sheet.array : filled.contains(to->sheet.array);
        if (tile && holds)
          draw_load(*tile, to->sheet.box,
                    context_.pen.theme.hues[to->role == Role::close_up ? halo_hue : input_hue(flow_, from->sheet.array)]
                        .strong);
      }
    }
  }

  void draw_load(const Box& from, const Box& to, const Colour& colour) {
    constexpr int segments = 16;
    const int axis = from.top > to.bottom || from.bottom < to.top - tight_heading_height - 2 * to.height() ||
                             (from.right > to.left && from.left < to.right)
                         ? 1
                         : 0;
    const double way = to.centre()[axis] > from.centre()[axis] ? 1 : -1;
    Point start = from.centre();
    Point end = to.centre();
    start[axis] += way * from.size()[axis] / 2;
    end[axis] -= way * (to.size()[axis] / 2 + 3);
    if (axis == 1 && way > 0) end.x = to.right - to.width() / 8;
    std::vector<Point> points;
    for (int i = 0; i <= segments; ++i) {
      const double t = real(i) / segments;
      const double bent = std::min(t * 1.15, 1.0);
      Point at = start + (end - start) * (bent * bent * (3 - 2 * bent));
      at[axis] = std::lerp(start[axis], end[axis], t);
      if (i == segments || std::abs(at[axis] - end[axis]) > 10) points.push_back(at);
    }
    if (points.size() > 1) context_.pen.arrow(std::move(points), {colour, 2}, 10);
  }

  ViewContext& context_;
  const BlockFlow& flow_;
  const Phase& phase_;
  std::vector<PhaseSheet> sheets_;
  /// These sheets have a place, and each has the room that it was given.
  std::vector<std::pair<PhaseSheet*, Box>> placed_;
};

}  // namespace

void draw_phase_diagram(ViewContext& context, Box box) { PhaseDiagram(context).draw(box); }

double phase_diagram_height(const FigureData& figure_data, double width) {
  const double share = figure_data.analyses.flow->product ? (width < narrow_width ? 1.1 : 0.8)
                       : width < narrow_width             ? 1.3
                                                          : 0.45;
  return share * width + tile_words_height(width);
}

}  // namespace gridscope
