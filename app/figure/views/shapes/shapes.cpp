// The block shapes view shows a table and a plot of the same launch with other blocks.
#include "app/base/words.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/views.hpp"

namespace gridscope {
namespace {

constexpr double head_height = 26;
constexpr double plot_height = 210;

std::string seconds_text(double seconds) {
  return seconds < 1e-3 ? fmt::format("{:.3g} µs", seconds * 1e6)
         : seconds < 1  ? fmt::format("{:.3g} ms", seconds * 1e3)
                        : fmt::format("{:.3g} s", seconds);
}

std::string count_text(Count count) {
  return count < 1'000'000     ? grouped(count)
         : count < 999'500'000 ? fmt::format("{:.3g}M", real(count) / 1e6)
                               : fmt::format("{:.3g}G", real(count) / 1e9);
}

std::string name_of(const ShapeRow& row) { return product_text(row.block.size, row.block.rank); }

/// A measure is a column of the table, and a line of the plot.
struct Measure {
  const char* name;
  const char* brief;
  Colour colour;
  /// A value that is not a share is drawn relative to the column's highest.
  bool is_share;
  std::optional<double> (*value)(const ShapeResult&);
  std::string (*text)(const ShapeResult&);
  double highest = 0;

  double share(double amount) const { return is_share ? amount : highest > 0 ? amount / highest : 0; }
};

/// Returns the measures that apply to this table.
std::vector<Measure> measures_of(const ShapeTable& table, const Theme& theme) {
  using Result = const ShapeResult&;
  using Value = std::optional<double>;
  std::vector<Measure> all = {
      {"filtered threads", "filtered", theme.filtered.strong, true, [](Result r) -> Value { return r.filtered; },
       [](Result r) { return percent(r.filtered); }},
      {"divergent warps", "diverge", theme.of(Tone::divergent), false,
       [](Result r) -> Value { return real(r.divergent_warps); },
       [](Result r) { return count_text(r.divergent_warps); }},
      {"sectors", "sectors", theme.hues[3].strong, false, [](Result r) -> Value { return real(r.accesses.sectors); },
       [](Result r) { return count_text(r.accesses.sectors); }},
      {"bank ways", "ways", theme.hues[2].strong, false,
       [](Result r) { return r.accesses.bank_ways > 0 ? Value(r.accesses.bank_ways) : Value(); },
       [](Result r) { return std::to_string(r.accesses.bank_ways); }},
      {"occupancy", "occup.", theme.hues[1].strong, true, [](Result r) -> Value { return r.occupancy; },
       [](Result r) { return percent(r.occupancy); }},
      {"measured time", "time", theme.ink, false, [](Result r) { return r.seconds; },
       [](Result r) { return seconds_text(r.seconds.value_or(0)); }}};
  for (Measure& measure : all) {
    for (const ShapeRow& row : table.rows) {
      if (row.result && row.result->fault.empty())
        measure.highest = std::max(measure.highest, measure.value(*row.result).value_or(0));
    }
  }
  if (all.back().highest == 0) all.pop_back();
  if (all[3].highest <= 1) all.erase(all.begin() + 3);
  return all;
}

void choose(const ShapeRow& row, Slide& slide) {
  slide.scene.block = row.block;
  slide.scene.grid = row.grid;
}

void draw_table(ViewContext& context, const ShapeTable& table, const std::vector<Measure>& measures, Box box) {
  Pen& pen = context.pen;
  const bool roomy = box.width() >= wide_view_width;
  const double height = (box.height() - head_height) / real(std::ssize(table.rows));
  const double size = std::clamp(height * 0.6, 10.5, roomy ? 14.0 : 11.0);
  const double name_width = roomy ? 150 : 84;
  const Columns columns = Columns::in({box.left + name_width, 0, box.right - 4, 0}, std::ssize(measures));
  const bool has_bars = columns.pitch >= 100;
  const double text_width = has_bars ? 66 : columns.pitch;
  const double head = box.cut_top(head_height).centre().y;
  pen.text({"block", Font::sans_bold, pen.theme.ink}, {box.left + 8, head}, size);
  for (Count i = 0; i < columns.count; ++i) {
    const Box cell = columns.box(i, {});
    const Span name{has_bars ? measures[i].name : measures[i].brief, Font::sans_bold, measures[i].colour};
    pen.text(name, {has_bars ? cell.left + 8 : cell.right, head},
             pen.size_to_fit({name}, size, columns.pitch - (has_bars ? 10 : 2)), has_bars ? Align::left : Align::right);
  }
  const ShapeRow* best = table.complete() ? table.best() : nullptr;
  for (const ShapeRow& row : table.rows) {
    const Box line = box.cut_top(height);
    const double y = line.centre().y;
    const bool is_own = row.block == context.figure_data.launch().block;
    if (is_own) pen.add(Rect{.box = line, .fill = pen.theme.accent.faded(0.1), .radius = 5});
    pen.add(Text{{{name_of(row), is_own || &row == best ? Font::sans_bold : Font::sans, pen.theme.ink},
                  {&row == best && roomy ? "  best" : "", Font::sans_bold, pen.theme.accent}},
                 {line.left + 8, y},
                 size});
    context.button("shape." + compact(row.block.size, row.block.rank), line,
                   [row](Slide& slide) { choose(row, slide); });
    const auto remark = [&](const Span& words) {
      pen.text(pen.shortened(words, size, columns.right() - columns.left - 8), {columns.left + 8, y}, size);
    };
    const auto* const result = row.result ? &*row.result : nullptr;
    if (result == nullptr || !result->fault.empty()) {
      remark(result == nullptr ? pen.label("…")
                               : Span{"goes wrong: " + result->fault, Font::sans, pen.theme.illegal.strong});
      continue;
    }

    for (Count i = 0; i < columns.count; ++i) {
      const std::optional<double> value = measures[i].value(*result);
      if (!value) continue;
      const Box cell = columns.box(i, {y - std::min(height / 4, 5.0), y + std::min(height / 4, 5.0)});
      pen.text({measures[i].text(*result), Font::sans, pen.theme.ink}, {cell.left + text_width, y}, size, Align::right);
      if (has_bars)
        draw_bar(pen, {cell.left + text_width + 8, cell.top, cell.right - 6, cell.bottom}, measures[i].share(*value),
                 measures[i].colour.faded(0.75));
    }
  }
}

/// Draws the line through these points. Dashes and marks tell the lines apart where there is no colour.
void draw_series(Pen& pen, std::vector<Point> points, std::span<const Point> marked, const Colour& colour,
                 std::size_t which) {
  if (points.size() > 1) pen.add(Path{std::move(points), {colour, 1.8, which % 2 == 1}});
  for (const Point& point : marked)
    pen.add(Rect{
        Box::around(point, 7, 7), which % 3 == 1 ? pen.theme.paper : colour, {colour, 1.2}, which % 3 == 2 ? 0 : 3.5});
}

void draw_key(Pen& pen, const std::vector<Measure>& measures, const Box& box) {
  const Columns places = Columns::in(box, std::ssize(measures), 170);
  const double sample = places.pitch >= 90 ? 30 : 16;
  for (std::size_t which = 0; which < measures.size(); ++which) {
    const Box place = places.box(static_cast<Count>(which), rows_of(box));
    const Point middle{place.left + sample / 2, place.centre().y};
    draw_series(pen, {{place.left, middle.y}, {place.left + sample, middle.y}}, {&middle, 1}, measures[which].colour,
                which);
    const Span name{places.pitch >= 150 ? measures[which].name : measures[which].brief, Font::sans, pen.theme.muted};
    pen.text(pen.shortened(name, text_size::tick, places.pitch - sample - 6), {place.left + sample + 4, middle.y},
             text_size::tick);
  }
}

void draw_plot(ViewContext& context, const ShapeTable& table, const std::vector<Measure>& measures, Box box) {
  Pen& pen = context.pen;
  pen.heading(box.cut_top(heading_height + 2), "As a plot",
              {"counts and times as a share of their highest", "shares of the highest"});
  draw_key(pen, measures, box.cut_top(14));
  box.top += 12;
  const Box names = box.cut_left(46);
  const Box foot = box.cut_bottom(20);
  const Columns shapes = Columns::in(box, std::ssize(table.rows));
  for (Count i = 0; i < shapes.count; ++i) {
    const ShapeRow& row = table.rows[i];
    if (row.block == context.figure_data.launch().block)
      pen.add(Rect{.box = shapes.box(i, {box.top - 6, foot.bottom}), .fill = pen.theme.accent.faded(0.1), .radius = 5});
    context.button("plot." + compact(row.block.size, row.block.rank), shapes.box(i, rows_of(box)),
                   [row](Slide& slide) { choose(row, slide); });
  }
  number_columns(pen, shapes, foot.centre().y + 2, [&](Count i) {
    std::string name = name_of(table.rows[i]);
    std::erase(name, ' ');
    return name;
  });
  draw_percent_axis(pen, names, box);
  for (std::size_t which = 0; which < measures.size(); ++which) {
    const Measure& measure = measures[which];
    std::vector<Point> points;
    for (Count i = 0; i < shapes.count; ++i) {
      const std::optional<ShapeResult>& result = table.rows[i].result;
      const std::optional<double> value = result && result->fault.empty() ? measure.value(*result) : std::nullopt;
      if (!value) continue;
      points.push_back({shapes.middle(i), box.bottom - measure.share(*value) * box.height()});
    }
    draw_series(pen, points, points, measure.colour, which);
  }
}

void draw(ViewContext& context, Box box) {
  const ShapeTable& table = *context.figure_data.analyses.shapes;
  const std::vector<Measure> measures = measures_of(table, context.pen.theme);
  const double rows = real(std::ssize(table.rows));
  if (box.height() < head_height + rows * 12) {
    context.pen.paragraph({{"There is no room for the table.", Font::sans, context.pen.theme.muted}}, box,
                          text_size::heading, 4);
    return;
  }
  if (box.height() >= head_height + rows * 19 + plot_height - 30) {
    const double height = std::clamp(box.height() - head_height - rows * 24, plot_height - 30,
                                     std::max(box.height() - head_height - rows * 31, plot_height));
    Box plot = box.cut_bottom(height);
    plot.top += 16;
    draw_plot(context, table, measures, plot);
  }
  draw_table(context, table, measures, box);
}

Headline headline(const FigureData& figure_data, const View& /*view*/) {
  const ShapeTable& table = *figure_data.analyses.shapes;
  const ShapeRow* best = table.best();
  const std::optional<ShapeResult> result = best != nullptr ? best->result : std::nullopt;
  const std::string source =
      result && result->seconds ? fmt::format("Times are of the optimised kernel on the {}.", table.card.name)
      : table.real
          ? fmt::format("Occupancy is for the {}. Nothing is timed{}.", table.card.name,
                        table.why_untimed.empty() ? "" : ", as " + table.why_untimed)
          : fmt::format("Occupancy is for a model of the {}. Counts do not promise speed: only a GPU can time it.",
                        table.card.name);
  const std::string detail = "Each row is a run of this kernel on this data. " + source;
  if (!table.complete()) return {{{"Trying other blocks…"}}, detail};
  if (best == nullptr || !result) return {{{"Something goes wrong under every one of these blocks"}}, detail};
  const Phrase name{"A block of " + name_of(*best), Tone::thread};
  if (!result->seconds) {
    const Count level = std::ranges::count(table.rows, result, &ShapeRow::result) - 1;
    return {{name, {" looks best by its counts" + (level > 0 ? ", level with " + counted(level, "other") : "")}},
            detail};
  }
  const std::optional<ShapeResult>& own =
      std::ranges::find(table.rows, figure_data.launch().block, &ShapeRow::block)->result;
  const std::optional<double> against = own && best->block != figure_data.launch().block ? own->seconds : std::nullopt;
  return {{name,
           {" is the quickest: " + seconds_text(*result->seconds) +
            (against ? ", against " + seconds_text(*against) : "")}},
          detail};
}

}  // namespace

constexpr ViewType shapes_view = {
    .title = "Block shapes",
    .question = "Which block size is best?",
    .alt_text = [](const FigureData&, const FigureData*, const View&) -> std::string {
      return "A table with a row for each block shape, and bars for its filtered threads, divergent warps, sectors and "
             "occupancy, over a plot of the same.";
    },
    .need =
        [](const FigureData& figure_data, const View& view) {
          const auto& table = figure_data.analyses.shapes;
          return table && table->choice == view.card && table->complete()
                     ? std::nullopt
                     : std::optional(AnalysisRequest{.kind = AnalysisRequest::Kind::shapes, .card = view.card});
        },
    .headline = headline,
    .draw = draw,
    .height =
        [](const FigureData& figure_data, const View&, double) {
          return head_height + 24 * real(std::ssize(figure_data.analyses.shapes->rows)) + plot_height;
        },
    .uses_card = true};

}  // namespace gridscope
