#include "app/figure/views/results/result_sheets.hpp"

#include <cstring>
#include <ranges>
#include <set>

#include "app/base/words.hpp"
#include "app/figure/parts/sheet.hpp"
#include "app/trace/array_bytes.hpp"

namespace gridscope {
namespace {

constexpr CellCode read_by_attempt = cell::hue(0);
constexpr CellCode read_by_reference = cell::hue(1);
constexpr CellCode read_by_both = cell::hue(2);
constexpr CellCode right_result = cell::hue(3);
constexpr CellCode plain_element = cell::hue(0) | cell::read_only;

constexpr double ticks_height = 17;
constexpr double ticks_width = 30;
constexpr double sheet_spacing = 22;
constexpr std::size_t most_input_sheets = 4;

struct ResultSheet {
  enum class Role : std::uint8_t { input, got, expected };
  Role role;
  const ComparedArray* pair;
  Sheet sheet;
  /// The part that is shown has this element in it.
  Count centre = 0;
  std::set<Count> own_reads;
  std::set<Count> expected_reads;
};
using SheetRows = std::vector<std::vector<ResultSheet>>;

std::set<Count> reads_of(const Origin& origin, std::size_t array) {
  std::set<Count> elements;
  for (const Origin::Read& read : origin.reads) {
    if (read.array == array) elements.insert(read.element);
  }
  return elements;
}

std::vector<ResultSheet> result_sheets_of(const FigureData& figure_data) {
  const ResultCheck& check = *figure_data.analyses.results;
  const auto whole = [&](const ComparedArray& pair) {
    const Shape& shape = figure_data.launch().arrays[pair.own].shape;
    return Sheet{pair.own, shape.size.x, 1, {0, shape.size.x}, {0, shape.size.y * shape.size.z}};
  };
  std::vector<ResultSheet> sheets;
  const ComparedArray& shown = check.comparison.arrays[check.pair];
  for (const ComparedArray& pair : check.comparison.arrays) {
    const Array& array = figure_data.launch().arrays[pair.own];
    if (!pair.is_input || array.elements() == 0 || sheets.size() == most_input_sheets) continue;
    ResultSheet input{ResultSheet::Role::input,
                      &pair,
                      whole(pair),
                      std::min(check.element, array.elements() - 1),
                      reads_of(check.own, pair.own),
                      reads_of(check.expected, pair.given)};
    // The first element that only one of the two read says most.
    std::vector<Count> telling;
    std::ranges::set_symmetric_difference(input.own_reads, input.expected_reads, std::back_inserter(telling));
    if (telling.empty()) telling.assign(input.own_reads.begin(), input.own_reads.end());
    std::erase_if(telling, [&](Count element) { return !array.holds(element); });
    if (!telling.empty()) input.centre = telling[(telling.size() - 1) / 2];
    sheets.push_back(std::move(input));
  }
  for (const auto role : {ResultSheet::Role::got, ResultSheet::Role::expected})
    sheets.push_back({role, &shown, whole(shown), check.element});
  return sheets;
}

void show_part(ResultSheet& each, Count most_columns, Count most_rows) {
  const Spot centre = each.sheet.spot_of(each.centre);
  const auto narrowed = [](const Range& all, Count at, Count most) {
    const Count first = std::clamp<Count>(at - most / 2, 0, std::max<Count>(all.end - most, 0));
    return Range{first, std::min(first + most, all.end)};
  };
  each.sheet.columns = narrowed(each.sheet.columns, centre.x, most_columns);
  each.sheet.rows = narrowed(each.sheet.rows, centre.y, most_rows);
}

double rows_in(const std::vector<ResultSheet>& row) {
  return std::ranges::max(row, {}, [](const ResultSheet& each) { return each.sheet.cells().y; }).sheet.cells().y;
}

/// Returns the largest cell with which the rows of sheets fit.
Point cell_for(const SheetRows& rows, const Box& box) {
  Point cell = Point{1, 0.8} * std::max(box.width() / (rows.size() == 1 ? 5 : 7), 64.0);
  double cells_down = 0;
  for (const std::vector<ResultSheet>& row : rows) {
    double cells_across = 0;
    for (const ResultSheet& each : row) cells_across += each.sheet.cells().x;
    const double margins = real(std::ssize(row)) * (ticks_width + sheet_spacing) - sheet_spacing;
    cell.x = std::min(cell.x, (box.width() - margins) / cells_across);
    cells_down += rows_in(row);
  }
  const double titles = real(std::ssize(rows)) * (tight_heading_height + ticks_height + part_gap / 2);
  cell.y = std::clamp((box.height() - titles) / cells_down, 1.0, std::max(std::min(cell.y, cell.x * 0.8), 1.0));
  cell.x = std::clamp(cell.x, 1.0, cell.y * 2.6);
  return cell;
}

double legibility_of(const Point& cell) { return std::min(cell.x / 44, cell.y / 21); }

/// Shows as much of the arrays as leaves their values legible: in a column, in a row, or the inputs above the results.
SheetRows arranged(const std::vector<ResultSheet>& sheets, const Box& box) {
  SheetRows best;
  for (const auto& [columns, rows] :
       std::to_array<std::pair<Count, Count>>({{17, 17}, {17, 12}, {12, 10}, {10, 8}, {8, 6}, {6, 5}, {5, 3}})) {
    std::vector<ResultSheet> parts = sheets;
    for (ResultSheet& each : parts) show_part(each, columns, rows);
    SheetRows column;
    for (const ResultSheet& each : parts) column.push_back({each});
    std::vector<SheetRows> choices = {column, {parts}};
    if (parts.size() > 2)
      choices.insert(choices.begin() + 1, SheetRows({std::vector(parts.begin(), parts.end() - 2),
                                                     std::vector(parts.end() - 2, parts.end())}));
    const auto merit = [&](const SheetRows& choice) { return legibility_of(cell_for(choice, box)); };
    // A row of expected values is best read straight under the row that was got.
    const bool is_flat = rows_in(parts) == 1 && parts.back().sheet.cells().x > 3 && merit(column) >= 1;
    best = is_flat ? column : std::ranges::max(std::views::reverse(choices), {}, merit);
    if (merit(best) >= 1) break;
  }
  return best;
}

class SheetPainter {
 public:
  SheetPainter(ViewContext& context, const ResultSheet& shown)
      : context_(context),
        pen_(context.pen),
        check_(*context.figure_data.analyses.results),
        shown_(shown),
        sheet_(shown.sheet),
        is_expected_(shown.role == ResultSheet::Role::expected),
        trace_(is_expected_ ? check_.comparison.reference : context.figure_data.trace),
        position_(is_expected_ ? shown.pair->given : shown.pair->own),
        array_(context.figure_data.launch().arrays[shown.pair->own]) {}

  void draw(const Box& title) const {
    const Count all = array_.elements();
    const bool is_part = sheet_.cells().x * sheet_.cells().y < real(all);
    const std::string role = is_expected_                            ? "expected"
                             : shown_.role == ResultSheet::Role::got ? "got"
                             : shown_.pair->is_result                ? "before"
                                                                     : "input";
    const std::string size = product_text(array_.shape.size, array_.shape.rank);
    pen_.heading(title, array_.name, {is_part ? fmt::format("{}; part of {}", role, size) : role, role});
    std::vector<std::pair<Count, Span>> texts;
    for (Count row = sheet_.rows.begin; row < sheet_.rows.end; ++row) {
      for (Count column = sheet_.columns.begin; column < sheet_.columns.end; ++column) {
        const Count element = row * sheet_.pitch + column;
        const CellCode code = code_of(element);
        pen_.single_cell(sheet_.box_of(element).grown(-1), code, CellStyle::keys);
        texts.emplace_back(element, Span{text_of(element), Font::mono,
                                         code == cell::illegal ? pen_.theme.illegal.strong : pen_.theme.ink});
      }
    }
    write_in_sheet(pen_, sheet_, texts);
    draw_ticks();
    if (shown_.role == ResultSheet::Role::input) return;
    pen_.add(Rect{.box = sheet_.box_of(check_.element), .stroke = {pen_.theme.ink, 2.4}, .radius = 5});
    add_sheet_panel(context_, sheet_);
  }

 private:
  bool is_written(Count element) const { return record::was_written(trace_.mark_of(position_, element)); }

  CellCode code_of(Count element) const {
    if (shown_.role == ResultSheet::Role::input) {
      const bool own = shown_.own_reads.contains(element);
      const bool expected = shown_.expected_reads.contains(element);
      return own && expected ? read_by_both : own ? read_by_attempt : expected ? read_by_reference : plain_element;
    }
    if (!is_expected_ && shown_.pair->wrong.contains(element))
      return is_written(element) ? cell::illegal : cell::unwritten;
    return is_written(element) ? right_result : plain_element;
  }

  std::string text_of(Count element) const {
    const Moment moment = shown_.role == ResultSheet::Role::input ? Moment::before : Moment::after;
    const bool is_unset = trace_.launch->arrays[position_].unset.contains(element * array_.element.bytes);
    if (is_unset && (moment == Moment::before || !is_written(element))) return "";
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes_of(trace_, position_, {element, element + 1}, moment).data(),
                array_.element.number.bytes());
    std::string text = value_text(bits, array_.element.number);
    constexpr std::size_t longest = 7;
    if (text.size() <= longest) return text;
    // A value that was made of unset memory would take the room of all the others.
    const double value = real_value(bits, array_.element.number);
    return fmt::format(fmt::runtime(std::abs(value) < 1e-3 || std::abs(value) >= 1e6 ? "{:.0e}" : "{:.3f}"), value)
        .substr(0, longest);
  }

  void draw_ticks() const {
    const Point cell = sheet_.cell();
    const double size = std::max(text_size::tick, pen_.smallest_text);
    const auto step =
        static_cast<Count>(std::ceil((pen_.mono_width(std::to_string(sheet_.columns.end).size(), size) + 6) / cell.x));
    for (Count column = sheet_.columns.begin; column < sheet_.columns.end; column += step) {
      pen_.text(
          pen_.label(std::to_string(column)),
          {sheet_.box.left + (real(column - sheet_.columns.begin) + 0.5) * cell.x, sheet_.box.top - ticks_height / 2},
          size, Align::centre);
    }
    const auto row_step = static_cast<Count>(std::ceil((size + 2) / cell.y));
    for (Count row = sheet_.rows.begin; array_.shape.rank > 1 && row < sheet_.rows.end; row += row_step) {
      pen_.text(pen_.label(std::to_string(row)),
                {sheet_.box.left - 5, sheet_.box.top + (real(row - sheet_.rows.begin) + 0.5) * cell.y}, size,
                Align::right);
    }
  }

  ViewContext& context_;
  Pen& pen_;
  const ResultCheck& check_;
  const ResultSheet& shown_;
  const Sheet& sheet_;
  bool is_expected_;
  const Trace& trace_;
  std::size_t position_;
  const Array& array_;
};

double height_of(const SheetRows& rows, const Point& cell) {
  double height = 0;
  for (const std::vector<ResultSheet>& row : rows)
    height += tight_heading_height + ticks_height + rows_in(row) * cell.y + part_gap / 2;
  return height;
}

}  // namespace

double draw_result_sheets(ViewContext& context, const Box& box) {
  SheetRows rows = arranged(result_sheets_of(context.figure_data), box);
  const Point cell = cell_for(rows, box);
  // A window shares its spare height between the top and the bottom.
  double top = box.top + (context.medium == Medium::page ? 0 : std::max(box.height() - height_of(rows, cell), 0.0) / 3);
  for (std::vector<ResultSheet>& row : rows) {
    double spare = box.width() + sheet_spacing;
    for (const ResultSheet& each : row) spare -= ticks_width + each.sheet.cells().x * cell.x + sheet_spacing;
    // A narrow sheet leaves room for its title.
    const double more = std::min(spare / real(std::ssize(row)), 70.0);
    double left = box.left;
    for (ResultSheet& each : row) {
      const Point corner{left + ticks_width, top + tight_heading_height + ticks_height};
      const Point size{each.sheet.cells().x * cell.x, each.sheet.cells().y * cell.y};
      each.sheet.box = {corner.x, corner.y, corner.x + size.x, corner.y + size.y};
      left = each.sheet.box.right + sheet_spacing + more;
      SheetPainter(context, each)
          .draw({corner.x, top, &each == &row.back() ? box.right : left, top + tight_heading_height});
    }
    top += height_of({row}, cell);
  }
  return top;
}

double result_sheets_height(const FigureData& figure_data, double width) {
  const Box room{0, 0, width, width < narrow_width ? 640.0 : 520.0};
  const SheetRows rows = arranged(result_sheets_of(figure_data), room);
  return std::min(height_of(rows, cell_for(rows, room)) + 1, room.height());
}

Legend result_sheets_legend(const Pen& /*pen*/, const FigureData& figure_data, const View& /*view*/) {
  const ResultCheck& check = *figure_data.analyses.results;
  const ComparedArray& pair = check.comparison.arrays[check.pair];
  std::array<bool, 3> reads{};
  for (const ResultSheet& each : result_sheets_of(figure_data)) {
    for (const Count element : each.own_reads) reads[each.expected_reads.contains(element) ? 0 : 1] = true;
    for (const Count element : each.expected_reads) reads[2] = reads[2] || !each.own_reads.contains(element);
  }
  Legend legend = {{{right_result}, "right"}};
  if (pair.wrong.total() > pair.unwritten) legend.push_back({{cell::illegal}, "wrong"});
  if (pair.unwritten > 0) legend.push_back({{cell::unwritten}, "never written"});
  if (reads[0]) legend.push_back({{read_by_both}, "both read it"});
  if (reads[1]) legend.push_back({{read_by_attempt}, "only this kernel reads it"});
  if (reads[2]) legend.push_back({{read_by_reference}, "only the reference reads it"});
  return legend;
}

}  // namespace gridscope
