#include "app/figure/views/memory/request_diagram.hpp"

#include "app/base/words.hpp"
#include "app/figure/parts/columns.hpp"

namespace gridscope {
namespace {

using record::sector_bytes;
using record::warp_size;

constexpr double lanes_height = 50;
constexpr double foot_height = 26;

void draw_arrow(Pen& pen, const Point& from, const Point& to, const Colour& colour) {
  constexpr int segments = 10;
  std::vector<Point> points;
  const double bend = to.y - 7;
  for (int i = 0; i <= segments; ++i) {
    const double t = real(i) / segments;
    points.push_back({std::lerp(from.x, to.x, t * t * (3 - 2 * t)), std::lerp(from.y + 1, bend, t)});
  }
  points.push_back({to.x, to.y - 1});
  pen.arrow(std::move(points), {colour.faded(0.75), 1.1}, 6);
}

/// Writes `words` beside a bar of `part` out of `whole`. The bar's track is `most` long, and `worst` names its end.
void draw_foot(Pen& pen, Box box, const Spans& words, double part, double whole, double most,
               const std::string& worst) {
  const double size = std::max(pen.size_to_fit(words, 15, box.width()), pen.smallest_text);
  pen.add(Text{words, {box.left, box.centre().y}, size});
  box.left += std::max(pen.width(words, size) + 20, box.width() * 0.5);
  if (box.width() < 80) return;
  const Interval row{box.centre().y - 8, box.centre().y + 8};
  const auto at = [&](double amount) { return box.left + box.width() * amount / most; };
  pen.add(Rect{.box = {box.left, row.from, box.right, row.to}, .stroke = {pen.theme.rule}});
  if (part > 0) pen.single_cell({box.left, row.from, at(part), row.to}, cell::hue(0), CellStyle::joined);
  if (whole > part) pen.single_cell({at(part), row.from, at(whole), row.to}, cell::filtered, CellStyle::joined);
  const Span end{"at worst " + worst, Font::sans, pen.theme.muted};
  if (at(whole) + pen.width(end, text_size::tick) + 12 < box.right)
    pen.text(end, {box.right - 5, box.centre().y}, text_size::tick, Align::right);
}

/// This class places the sectors that a request touches, in order. It leaves a gap where other sectors lie between two.
class Sectors {
 public:
  Sectors(const Array& array, const Request& request, const Box& box) : array_(array), box_(box) {
    for (int lane = 0; lane < warp_size; ++lane) {
      if (!request.reaches(lane, array.bytes())) continue;
      const Count offset = request.offsets[lane];
      const Count bytes = std::min<Count>(request.bytes, array.bytes() - offset);
      used_[offset / sector_bytes] |= ((1U << bytes) - 1) << offset % sector_bytes;
    }
    double length = 0;
    for (const auto& [sector, bytes] : used_) {
      length += starts_.empty() ? 0 : used_.contains(sector - 1) ? 0.03 : 0.22;
      starts_[sector] = length++;
    }
    // At this width, each lane of a coalesced warp is straight above its own word.
    width_ = std::min(box.width() / std::max(length, 1.0), box.width() / 4 * 0.978);
    grain_ = std::max<Count>(std::min(request.bytes, 4), width_ >= 200 ? 1 : width_ >= 100 ? 2 : 4);
  }

  double x_of(double byte) const {
    const auto sector = static_cast<Count>(byte / sector_bytes);
    return box_.left + (starts_.at(sector) + byte / sector_bytes - real(sector)) * width_;
  }

  void draw(Pen& pen) const {
    const Interval row{box_.top, box_.bottom - 20};
    double free_from = 0;
    for (const auto& [sector, bytes] : used_) {
      const Columns columns{x_of(real(sector * sector_bytes)), width_ * real(grain_) / sector_bytes,
                            sector_bytes / grain_};
      std::vector<CellCode> codes;
      Spans indices;
      for (Count byte = 0; byte < sector_bytes; byte += grain_) {
        const bool is_used = (bytes >> byte & ((1U << grain_) - 1)) != 0;
        const Count offset = sector * sector_bytes + byte;
        codes.push_back(is_used ? cell::hue(0) : cell::filtered);
        indices.push_back(
            {is_used && offset % array_.element.bytes == 0 ? std::to_string(offset / array_.element.bytes) : "",
             Font::mono, pen.theme.ink});
      }
      draw_sector(pen, columns, row, codes);
      // The longest index decides the size, so that all sectors have numbers or none has.
      const Span longest =
          pen.label(std::to_string((used_.rbegin()->first + 1) * sector_bytes / array_.element.bytes - 1));
      write_in_cells(pen, columns, row, indices,
                     pen.size_to_fit({longest}, text_size::index, columns.pitch - cell_padding));
      const Count first = sector * sector_bytes / array_.element.bytes;
      const Span label = pen.label(fmt::format("sector {}, from {}[{}]", sector, array_.name, first));
      const bool has_room = width_ >= 150 && pen.width(label, text_size::tick) <= width_;
      const Span fitting = has_room ? label : pen.label(fmt::format("[{}]", first));
      if (columns.left < free_from || columns.left + pen.width(fitting, text_size::tick) > box_.right) continue;
      pen.text(fitting, {columns.left, row.to + 11}, text_size::tick);
      free_from = columns.left + pen.width(fitting, text_size::tick) + 8;
    }
  }

 private:
  /// Narrow cells are joined, so that the hatching shows. The used ones are drawn over the outline, which would hide
  /// them.
  static void draw_sector(Pen& pen, const Columns& columns, const Interval& row, const std::vector<CellCode>& codes) {
    const Box whole{columns.left, row.from, columns.right(), row.to};
    const bool narrow = columns.pitch < 9;
    narrow ? pen.single_cell(whole, cell::filtered, CellStyle::joined)
           : draw_cell_rows(pen, columns, row, codes, CellStyle::joined);
    pen.add(Rect{.box = whole, .stroke = {pen.theme.ink, narrow ? 0.7 : 1.2}});
    for (Count begin = 0, end = 0; narrow && begin < columns.count; begin = end) {
      while (end < columns.count && codes[end] == codes[begin]) ++end;
      const Box run{columns.box(begin, row).left, row.from, columns.box(end - 1, row).right, row.to};
      if (codes[begin] != cell::filtered)
        pen.add(Rect{.box = Box::around(run.centre(), std::max(run.width(), 2.5), run.height()),
                     .fill = pen.theme.hues[0].strong});
    }
  }

  const Array& array_;
  Box box_;
  /// Each sector has a bit for each byte that is used, and a start in sector widths.
  std::map<Count, std::uint32_t> used_;
  std::map<Count, double> starts_;
  double width_ = 0;
  /// A cell stands for this many bytes.
  Count grain_ = 4;
};

void draw_sectors(Pen& pen, const Array& array, const Request& request, const Box& names, Box box) {
  const record::RequestTally tally = tally_of(request, array.space, array.bytes(), 0);
  const auto fetched = static_cast<Count>(tally.cost) * sector_bytes;
  const auto used = static_cast<Count>(tally.bytes);
  const Box foot = box.cut_bottom(foot_height);
  const Box row = box.cut_bottom(std::clamp(box.height() * 0.45, 44.0, 104.0));
  const Sectors sectors(array, request, row);
  const Columns lanes = Columns::in(box, warp_size);
  sectors.draw(pen);
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!request.reaches(lane, array.bytes())) continue;
    draw_arrow(pen, {lanes.middle(lane), box.top},
               {sectors.x_of(real(request.offsets[lane]) + request.bytes / 2.0), row.top}, pen.theme.accent);
  }
  if (!names.empty())
    name_row(pen, {names.left, row.top, names.right, row.bottom - 20}, {array.name, Font::mono_bold, pen.theme.ink},
             15);
  draw_foot(pen, foot,
            {{counted(static_cast<Count>(tally.cost), "sector") + ": ", Font::sans_bold, pen.theme.ink},
             {grouped(used) + " bytes used", Font::sans, pen.theme.accent},
             {fmt::format(" of {} fetched", grouped(fetched)), Font::sans,
              used < fetched ? pen.theme.filtered.strong : pen.theme.ink}},
            real(used), real(fetched), warp_size * sector_bytes, counted(warp_size, "sector"));
}

/// Draws a row for each pass, phase after phase.
void draw_banks(Pen& pen, const Array& array, const Request& request, const Box& names, Box box) {
  const record::RequestTally tally = tally_of(request, array.space, array.bytes(), 0);
  const auto all_passes = static_cast<Count>(tally.cost);
  const Box foot = box.cut_bottom(foot_height);
  const Columns banks = Columns::in(box, record::bank_count);
  number_columns(pen, banks, box.cut_bottom(20).centre().y);
  if (!names.empty())
    name_row(pen, {names.left, box.bottom, names.right, box.bottom + 20}, pen.label("bank"), text_size::tick);
  const Count rows = std::max<Count>(all_passes, 1);
  const double height = std::min(box.height() * 0.68 / real(rows), 56.0);
  const Box stack = box.cut_bottom(height * real(rows));
  const std::array<int, warp_size> passes = passes_of(request, array.bytes());
  const int phase_lanes = record::lanes_per_phase(request.bytes);
  std::vector<CellCode> codes(rows * record::bank_count);
  std::vector<Spans> indices(rows, Spans(record::bank_count));
  Count first_row = 0;
  Count shared_words = 0;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (lane > 0 && lane % phase_lanes == 0)
      first_row += std::ranges::max(std::span(passes).subspan(lane - phase_lanes, phase_lanes)) + 1;
    if (passes[lane] < 0) continue;
    const Count bank = request.offsets[lane] / record::bank_bytes % record::bank_count;
    const Count row = first_row + passes[lane];
    const Count words = ceil_div(request.bytes, record::bank_bytes);
    CellCode* const cells = &codes[row * record::bank_count + bank];
    const bool is_broadcast = *cells != 0;
    shared_words += is_broadcast ? 1 : 0;
    std::fill_n(cells, words, passes[lane] > 0 ? cell::filtered : is_broadcast ? cell::hue(1) : cell::hue(0));
    indices[row][bank] = {std::to_string(request.offsets[lane] / array.element.bytes), Font::mono, pen.theme.ink};
    draw_arrow(pen, {banks.middle(lane), box.top}, {banks.middle(bank) + banks.pitch * real(words - 1) / 2, stack.top},
               passes[lane] > 0 ? pen.theme.filtered.strong : pen.theme.accent);
  }
  for (Count bank = 0; bank < record::bank_count; ++bank)
    pen.add(Rect{.box = banks.box(bank, {stack.top, stack.bottom + 1}).grown(-1),
                 .fill = pen.theme.panel,
                 .stroke = {pen.theme.rule},
                 .radius = 3});
  draw_cell_rows(pen, banks, rows_of(stack), codes, height < 9 ? CellStyle::joined : CellStyle::keys);
  const double size =
      pen.size_to_fit({pen.label(std::to_string(array.elements() - 1))}, text_size::index, banks.pitch - cell_padding);
  for (Count row = 0; row < rows; ++row) {
    const Interval line{stack.top + real(row) * height, stack.top + real(row + 1) * height};
    write_in_cells(pen, banks, line, indices[row], size);
    const bool named = height >= 14 || row == 0 || (row == rows - 1 && stack.height() > 30);
    if (named && !names.empty() && all_passes > 0)
      name_row(pen, {names.left, line.from, names.right, line.to}, pen.label(fmt::format("pass {}", row + 1)), 12);
  }
  const int ways = record::worst_of(tally);
  const std::string verdict = ways > 1           ? fmt::format("the busiest bank has {} words to serve", ways)
                              : shared_words > 0 ? "no conflict, as lanes at one word share it"
                                                 : "no conflict";
  draw_foot(
      pen, foot,
      {{fmt::format("{} {}: ", all_passes, agreeing(all_passes, "pass", "passes")), Font::sans_bold, pen.theme.ink},
       {verdict, Font::sans, ways > 1 ? pen.theme.filtered.strong : pen.theme.accent},
       {phase_lanes < warp_size ? fmt::format("; {} lanes go at a time", phase_lanes) : "", Font::sans,
        pen.theme.muted}},
      static_cast<double>(tally.phases), real(all_passes), warp_size, fmt::format("{} passes", warp_size));
}

/// Draws the part of a matrix around the request, and marks the request's elements in it.
void draw_patch(Pen& pen, const Array& array, const Request& request, Box box) {
  constexpr Count most_cells = 64;
  const Count width = array.shape.size.x;
  std::vector<Spot> spots;
  for (int lane = 0; lane < warp_size; ++lane) {
    const Count element = request.offsets[lane] / array.element.bytes;
    if (request.reaches(lane, array.bytes())) spots.push_back({element % width, element / width});
  }
  if (spots.empty()) return;
  std::array<Range, 2> shown{};
  for (const int axis : {0, 1}) {
    const auto [low, high] = std::ranges::minmax(spots, {}, [&](const Spot& spot) { return spot[axis]; });
    const Count size = axis == 0 ? width : array.elements() / width;
    const Count length = std::min(size, std::clamp<Count>(high[axis] - low[axis] + 1, warp_size, most_cells));
    const Count begin = std::min(low[axis], size - length);
    shown[axis] = {begin, begin + length};
  }
  const Count across = shown[0].end - shown[0].begin;
  const Count down = shown[1].end - shown[1].begin;
  std::vector<CellCode> codes(across * down, inactive_cell);
  for (const Spot& spot : spots) {
    if (spot.x < shown[0].end && spot.y < shown[1].end)
      codes[(spot.y - shown[1].begin) * across + spot.x - shown[0].begin] = 0;
  }
  const std::vector<std::string> texts = {
      fmt::format("{}, from row {}, column {}", array.name, shown[1].begin, shown[0].begin),
      fmt::format("{}, from ({}, {})", array.name, shown[0].begin, shown[1].begin)};
  pen.text(pen.label(pen.first_fitting(texts, Font::mono, text_size::tick, box.width())),
           {box.left, box.cut_top(17).top + 7}, text_size::tick);
  const double side = std::min({box.width() / real(across), box.height() / real(down), 28.0});
  const Columns columns{box.left, side, across};
  draw_cell_rows(pen, columns, {box.top, box.top + side * real(down)}, codes, CellStyle::tiles);
  for (Count i = 0; i < across * down; ++i) {
    const Count row = i / across;
    if (codes[i] == 0)
      pen.add(Rect{
          .box =
              columns.box(i % across, {box.top + real(row) * side, box.top + real(row + 1) * side}).grown(-side / 14),
          .fill = pen.theme.accent});
  }
}

}  // namespace

void draw_request(ViewContext& context, Count warp, const Array& array, const Request& request, Box box) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  if (array.shape.rank > 1 && box.width() >= 1000) {
    draw_patch(pen, array, request, box.cut_right(200));
    box.right -= 22;
  }
  Box names = box.cut_left(box.width() >= wide_view_width ? 84 : 0);
  const Range threads = launch.threads_of_warp(warp);
  std::vector<CellCode> codes(threads.end - threads.begin);
  for (int lane = 0; lane < std::ssize(codes); ++lane)
    codes[lane] = !request.has(lane)                     ? inactive_cell
                  : request.reaches(lane, array.bytes()) ? cell::hue(0)
                                                         : cell::illegal;
  draw_lanes(context, warp, box.cut_top(lanes_height), std::move(codes));
  if (!names.empty()) {
    name_lane_numbers(pen, names);
    name_row(pen, names.cut_top(lanes_height - 11), pen.label("threadIdx"), text_size::index);
  }
  (array.space == record::Space::shared ? draw_banks : draw_sectors)(pen, array, request, names, box);
}

}  // namespace gridscope
