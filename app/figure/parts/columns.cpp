#include "app/figure/parts/columns.hpp"

#include <bit>

#include "app/base/words.hpp"

namespace gridscope {
namespace {

constexpr double smallest_cell = 2;
constexpr double smallest_value = 9;

class ThreadPanel final : public Panel {
 public:
  ThreadPanel(const Columns& columns, const Interval& rows, const Range& threads)
      : Panel({columns.left, rows.from, columns.right(), rows.to}),
        columns_(columns),
        threads_(threads),
        height_(rows.length() / real(ceil_div(threads.end - threads.begin, columns.count))) {}

  std::optional<Item> pick(const Point& at) const override {
    const Count thread = threads_.begin + static_cast<Count>((at.y - box.top) / height_) * columns_.count +
                         static_cast<Count>((at.x - box.left) / columns_.pitch);
    return box.contains(at) && thread < threads_.end ? std::optional(Item{Item::Kind::thread, thread}) : std::nullopt;
  }

  std::vector<Point> outline(const Item& item) const override {
    if (item.kind != Item::Kind::thread || item.number < threads_.begin || item.number >= threads_.end) return {};
    const Count place = item.number - threads_.begin;
    const Count row = place / columns_.count;
    const double top = box.top + real(row) * height_;
    return corners_of(columns_.box(place % columns_.count, {top, top + height_}));
  }

 private:
  Columns columns_;
  Range threads_;
  double height_;
};

/// Returns an interval for each group of `each` cells, out of `count` cells.
std::vector<Interval> intervals_of(double start, double pitch, Count count, Count each) {
  std::vector<Interval> all;
  for (Count i = 0; i < count; i += each)
    all.push_back({start + real(i) * pitch, start + real(std::min(i + each, count)) * pitch});
  return all;
}

}  // namespace

void draw_cell_rows(Pen& pen, const Columns& columns, const Interval& rows, std::span<const CellCode> codes,
                    CellStyle style) {
  if (codes.empty() || rows.length() <= 0 || columns.pitch <= 0) return;
  const Count lines = std::ssize(codes) / columns.count;
  const double height = rows.length() / real(lines);
  const auto across = static_cast<Count>(std::ceil(smallest_cell / columns.pitch));
  const auto down = static_cast<Count>(std::ceil(smallest_cell / height));
  const double shorter = std::min(columns.pitch, height);
  Cells cells{intervals_of(columns.left, columns.pitch, columns.count, across),
              intervals_of(rows.from, height, lines, down)};
  cells.style = shorter < 3.5 ? CellStyle::field : shorter < 9 && style == CellStyle::keys ? CellStyle::tiles : style;
  cells.codes.resize(cells.columns.size() * cells.rows.size());
  for (Count i = 0; i < lines * columns.count; ++i) {
    CellCode& merged = cells.codes[i / columns.count / down * cells.columns.size() + i % columns.count / across];
    // When cells are merged, an inactive one must not hide an active one.
    const auto inactive = [](CellCode code) { return (code & (cell::read_only | cell::unwritten)) != 0; };
    if (merged == 0 || (inactive(merged) && !inactive(codes[i]) && codes[i] != 0)) merged = codes[i];
    if (inactive(merged) == inactive(codes[i])) merged |= codes[i];
  }
  pen.add(std::move(cells));
}

bool write_in_cells(Pen& pen, const Columns& columns, const Interval& row, const Spans& texts, double largest) {
  double size = std::min(largest, row.length() * 0.8);
  for (const Span& text : texts) size = pen.size_to_fit({text}, size, columns.pitch - cell_padding);
  if (size < std::max(smallest_value, pen.smallest_text)) return false;
  for (Count i = 0; i < std::ssize(texts); ++i)
    pen.text(texts[i], {columns.middle(i), row.middle()}, size, Align::centre);
  return true;
}

void number_columns(Pen& pen, const Columns& columns, double y, const std::function<std::string(Count)>& text) {
  constexpr double size = text_size::tick;
  if (columns.count == 0) return;
  const double widest = pen.mono_width(std::max(text(0).size(), text(columns.count - 1).size()), size);
  const auto step =
      static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil((widest + 9) / columns.pitch))));
  double free_from = std::numeric_limits<double>::lowest();
  for (Count i = 0; i < columns.count; i += step) {
    const Span span = pen.label(text(i));
    const double half = pen.width(span, size) / 2;
    const double x = std::max(columns.middle(i), columns.left + half);
    if (x - half < free_from || (i > 0 && x + half > columns.right())) continue;
    pen.text(span, {x, y}, size, Align::centre);
    free_from = x + half + 4;
  }
}

void number_columns(Pen& pen, const Columns& columns, double y) {
  number_columns(pen, columns, y, [](Count column) { return std::to_string(column); });
}

void name_lane_numbers(Pen& pen, Box& names) { name_row(pen, names.cut_top(14), pen.label("lane"), text_size::tick); }

void draw_empty_place(Pen& pen, const Box& box) {
  const double shorter = std::min(box.width(), box.height());
  pen.add(Rect{.box = box.grown(-std::min(1.5, shorter / 6)),
               .stroke = {pen.theme.muted.faded(0.55), 1, shorter > 9},
               .radius = std::min(4.0, shorter / 6)});
}

void name_row(Pen& pen, const Box& box, const Span& name, double size) {
  size =
      std::max({pen.size_to_fit({name}, size, box.width() - 10), pen.smallest_text, std::min(size, text_size::least)});
  pen.text(pen.shortened(name, size, box.width() - 9.9), {box.right - 10, box.centre().y}, size, Align::right);
}

void draw_lanes(ViewContext& context, Count warp, const Box& box, std::vector<CellCode> codes) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const Range threads = launch.threads_of_warp(warp);
  const Columns columns = Columns::in(box, record::warp_size);
  const Interval row{box.top + 17, box.bottom};
  number_columns(pen, columns, box.top + 7);
  codes.resize(record::warp_size);
  draw_cell_rows(pen, columns, row, codes);
  for (Count lane = threads.end - threads.begin; lane < record::warp_size; ++lane)
    draw_empty_place(pen, columns.box(lane, row));
  // If the block has more than one axis, the first line has x and the second has the rest.
  const int lines = std::min(launch.block.rank, 2);
  for (int line = 0; line < lines; ++line) {
    Spans texts;
    for (Count thread = threads.begin; thread < threads.end; ++thread) {
      const Dim3 at = launch.thread_idx(thread);
      texts.push_back({line == 0 ? std::to_string(at.x) : compact({at.y, at.z}, launch.block.rank - 1), Font::mono,
                       codes[thread - threads.begin] == inactive_cell ? pen.theme.muted : pen.theme.ink});
    }
    const double height = (row.length() - 4) / lines;
    if (!write_in_cells(pen, columns, {row.from + 2 + line * height, row.from + 2 + (line + 1) * height}, texts,
                        text_size::index))
      break;
  }
  add_thread_panel(context, columns, row, threads);
}

void add_thread_panel(ViewContext& context, const Columns& columns, const Interval& rows, const Range& threads) {
  context.layout.panels.push_back(std::make_unique<ThreadPanel>(columns, rows, threads));
}

void draw_bar(Pen& pen, const Box& track, double share, const Colour& colour) {
  pen.add(Rect{.box = track, .fill = pen.theme.rule.faded(0.55), .radius = 2});
  if (share <= 0) return;
  const double width = std::max(track.width() * std::min(share, 1.0), 1.5);
  pen.add(Rect{.box = {track.left, track.top, track.left + width, track.bottom},
               .fill = colour,
               .radius = std::min(2.0, width / 2)});
}

void draw_percent_axis(Pen& pen, const Box& names, const Box& plot) {
  for (const double share : {0.0, 0.5, 1.0}) {
    const double y = plot.bottom - share * plot.height();
    pen.line({plot.left, y}, {plot.right, y}, {pen.theme.rule});
    name_row(pen, {names.left, y, names.right + 3, y}, pen.label(percent(share)), text_size::tick);
  }
}

Item thread_of_next_warp(const Launch& launch, Count thread, int direction) {
  const Count warp = (launch.warp_of(thread) + direction + launch.warps()) % launch.warps();
  return {Item::Kind::thread, launch.threads_of_warp(warp).begin};
}

}  // namespace gridscope
