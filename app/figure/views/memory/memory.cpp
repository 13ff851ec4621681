#include "app/figure/views/memory/memory.hpp"

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/memory/request_diagram.hpp"

namespace gridscope {
namespace {

constexpr double request_height = 250;
constexpr double row_height = 27;
constexpr double ranking_head = heading_height + 22;

std::span<const AccessRow> accesses_of(const FigureData& figure_data) {
  return figure_data.report.accesses ? std::span(*figure_data.report.accesses) : std::span<const AccessRow>();
}

/// Returns null if the kernel has no access.
const AccessRow* chosen_row(const FigureData& figure_data, const View& view) {
  const std::span<const AccessRow> rows = accesses_of(figure_data);
  if (view.access > 0 && view.access <= std::ssize(rows)) return &rows[view.access - 1];
  return rows.empty() ? nullptr : &*std::ranges::max_element(rows, {}, &AccessRow::wasted_bytes);
}

Count number_of(const FigureData& figure_data, const AccessRow& row) {
  return &row - accesses_of(figure_data).data() + 1;
}

Count example(const FigureData& figure_data, const View& view) {
  const AccessRow* row = chosen_row(figure_data, view);
  return row != nullptr ? record::worst_thread(row->tally) : 0;
}

std::optional<AnalysisRequest> need(const FigureData& figure_data, const View& view) {
  if (!figure_data.report.accesses) return AnalysisRequest{AnalysisRequest::Kind::accesses};
  const Launch& launch = figure_data.launch();
  const Count warp = launch.warp_of(subject_of(figure_data, view));
  const StepRequest request{warp / launch.warps_per_block(), static_cast<int>(warp % launch.warps_per_block())};
  const auto& history = figure_data.analyses.history;
  return history && history->step_trace.request == request
             ? std::nullopt
             : std::optional(AnalysisRequest{AnalysisRequest::Kind::step_trace, request});
}

/// Returns words such as "4 sectors", "12.5 sectors" or "2-way conflict".
std::string cost_text(const AccessRow& row) {
  const int ways = record::worst_of(row.tally);
  if (row.shared) return ways > 1 ? fmt::format("{}-way conflict", ways) : "no conflict";
  const double sectors = real(row.cost()) / real(row.requests());
  return fmt::format("{:.3g} {}", sectors, sectors == 1 ? "sector" : "sectors");
}

Tone tone_of(const AccessRow& row) { return row.efficiency() < 0.8 ? Tone::filtered : Tone::thread; }

void draw_ranking(ViewContext& context, const AccessRow& chosen, Box box) {
  Pen& pen = context.pen;
  const FigureData& figure_data = context.figure_data;
  const std::span<const AccessRow> rows = accesses_of(figure_data);
  std::vector<std::size_t> order = ranked_by_waste(rows);
  const auto room = static_cast<std::size_t>(std::max((box.height() - ranking_head + 0.01) / row_height, 1.0));
  // The table shows the page that has the chosen access.
  const std::size_t place = std::ranges::find(order, &chosen - rows.data()) - order.begin();
  const std::size_t first = std::min(place / room * room, order.size() - std::min(room, order.size()));
  const std::span<const std::size_t> shown = std::span(order).subspan(first, std::min(room, order.size()));
  const std::string which =
      shown.size() < order.size() ? fmt::format("{} to {} of {}, ", first + 1, first + shown.size(), order.size()) : "";
  pen.heading(box.cut_top(tight_heading_height), "All accesses",
              {which + "over the whole launch, the most wasteful first" + context.hint("; click one"),
               which + "the worst first"});
  const bool roomy = box.width() >= wide_view_width;
  const auto at = [&](double wide, double narrow) { return box.left + box.width() * (roomy ? wide : narrow); };
  const double size = roomy ? text_size::remark : 12;
  const auto head = [&](const char* text, double x, Align align) {
    pen.text({text, Font::sans, pen.theme.muted}, {x, box.top + 10}, 12, align);
  };
  head("line", box.left + 8, Align::left);
  if (roomy) head("requests", at(0.53, 0), Align::right);
  head(roomy ? "for each request" : "each", at(0.71, 0.83), Align::right);
  head(roomy ? "put to use" : "used", box.right - 8, Align::right);
  box.top += 22;
  for (const std::size_t i : shown) {
    const AccessRow& row = rows[i];
    const Box line = box.cut_top(row_height);
    const double y = line.centre().y;
    if (&row == &chosen) pen.add(Rect{.box = line, .fill = pen.theme.accent.faded(0.1), .radius = 5});
    pen.text(pen.label(std::to_string(row.line)), {line.left + 8, y}, size);
    const double text_left = line.left + (roomy ? 100 : 80);
    pen.text({std::string(row.verb()), Font::sans, pen.theme.muted}, {line.left + (roomy ? 48 : 38), y}, size);
    pen.text(pen.shortened({row.text, &row == &chosen ? Font::mono_bold : Font::mono, pen.theme.ink}, size,
                           at(0.41, 0.55) - text_left),
             {text_left, y}, size);
    if (roomy)
      pen.text({grouped(row.requests()), Font::sans, pen.theme.ink}, {at(0.53, 0), y},
               pen.size_to_fit({{grouped(row.requests())}}, size, box.width() * 0.115), Align::right);
    pen.text({cost_text(row), Font::sans, pen.theme.ink}, {at(0.71, 0.83), y}, size, Align::right);
    const Colour colour = pen.theme.of(tone_of(row));
    if (roomy) draw_bar(pen, {at(0.74, 0), y - 5, line.right - 66, y + 5}, row.efficiency(), colour);
    pen.text({percent(row.efficiency()), Font::sans_bold, colour}, {line.right - 8, y}, size, Align::right);
    context.button(fmt::format("access.{}", i + 1), line, [i](Slide& slide) {
      slide.view.access = static_cast<Count>(i) + 1;
      slide.view.request = 0;
    });
  }
}

double ranking_height(const FigureData& figure_data) {
  return ranking_head + row_height * real(std::min<Count>(std::ssize(accesses_of(figure_data)), 10));
}

void draw(ViewContext& context, Box box) {
  constexpr double tallest_request = 520;
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const ShownRequest shown = shown_request(context.figure_data, context.view);
  if (shown.row == nullptr) return;
  const double spare = box.height() - request_height - part_gap;
  if (spare >= ranking_head + 2 * row_height) {
    const double ranking = std::min(ranking_height(context.figure_data), spare);
    box.bottom = std::min(box.bottom, box.top + tallest_request + ranking);
    draw_ranking(context, *shown.row, box.cut_bottom(ranking));
    box.bottom -= part_gap;
  }
  const std::string what = fmt::format("the {} of {} on line {}", shown.row->verb(), shown.row->text, shown.row->line);
  const std::string turn = shown.made > 1 ? fmt::format(", request {} of {}", shown.turn + 1, grouped(shown.made)) : "";
  pen.heading(box.cut_top(tight_heading_height), capitalised(warp_name(launch, shown.warp)),
              {what + turn, what, shown.row->text});
  if (shown.request != nullptr)
    return draw_request(context, shown.warp, launch.arrays[shown.row->array], *shown.request, box);
  const bool whole = context.figure_data.analyses.history->step_trace.whole;
  pen.paragraph({{whole ? "No lane of this warp gets to that access."
                        : "This warp does not get to that access in as much of it as can be followed.",
                  Font::sans, pen.theme.muted}},
                box.grown(-10), text_size::heading, 3);
}

Headline headline(const FigureData& figure_data, const View& view) {
  const AccessRow* row = chosen_row(figure_data, view);
  if (row == nullptr) return {{{"No thread touches global or shared memory"}}};
  const int ways = record::worst_of(row->tally);
  const Phrase name{fmt::format("The {} of {}", row->verb(), row->text)};
  const std::string requests = counted(row->requests(), "request");
  const std::string caveat = "These are the source’s accesses, which an optimiser may merge.";
  if (row->shared) {
    return {{name,
             {" has "},
             {ways > 1 ? fmt::format("a {}-way bank conflict", ways) : "no bank conflict",
              ways > 1 ? Tone::filtered : Tone::thread}},
            fmt::format("{} {} {} {} through the 32 banks, where {} would do. {}", requests,
                        agreeing(row->requests(), "takes", "take"), grouped(row->cost()),
                        agreeing(row->cost(), "pass", "passes"), fmt::group_digits(row->tally.phases), caveat)};
  }
  Sentence title = {name, {" uses "}, {percent(row->efficiency()), tone_of(*row)}, {" of the bytes in its sectors"}};
  if (row->wasted_bytes() == 0)
    title = {name, {" is "}, {"coalesced", Tone::thread}, {": it uses every byte of its sectors"}};
  if (row->cost() == 0) title = {name, {" never stays inside its array"}};
  return {title, fmt::format("{} {} {} of 32 bytes, for {} bytes that are used. {}", requests,
                             agreeing(row->requests(), "touches", "touch"), counted(row->cost(), "sector"),
                             fmt::group_digits(row->tally.bytes), caveat)};
}

Legend legend(const Pen& /*pen*/, const FigureData& figure_data, const View& view) {
  const AccessRow* row = chosen_row(figure_data, view);
  if (row == nullptr) return {};
  const LegendEntry inactive{{inactive_cell}, "lane that sits out"};
  if (!row->shared) return {{{cell::hue(0)}, "used"}, {{cell::filtered}, "fetched and not used"}, inactive};
  return {{{cell::hue(0)}, "served at once"},
          {{cell::hue(1)}, "broadcast"},
          {{cell::filtered}, "waits for its bank"},
          inactive};
}

void advance(const FigureData& figure_data, View& view, int direction) {
  const AccessRow* row = chosen_row(figure_data, view);
  if (row == nullptr) return;
  const std::vector<std::size_t> order = ranked_by_waste(accesses_of(figure_data));
  const Count place = std::ranges::find(order, number_of(figure_data, *row) - 1) - order.begin();
  view.access = static_cast<Count>(order[(place + direction + std::ssize(order)) % std::ssize(order)]) + 1;
  view.request = 0;
}

std::map<int, LineNote> notes(const FigureData& figure_data, const View& view, Count /*thread*/) {
  std::map<int, LineNote> all;
  const AccessRow* chosen = chosen_row(figure_data, view);
  const auto add = [&](const AccessRow& row) {
    const std::string brief =
        row.shared ? fmt::format("{}-way", record::worst_of(row.tally)) : percent(row.efficiency());
    all.emplace(row.line, LineNote{{cost_text(row), brief}, tone_of(row), &row == chosen});
  };
  if (chosen != nullptr) add(*chosen);
  for (const std::size_t i : ranked_by_waste(accesses_of(figure_data))) add(accesses_of(figure_data)[i]);
  return all;
}

/// Returns the number of the access in `figure_data` that is most like `row` of `other`.
Count counterpart(const FigureData& figure_data, const FigureData& other, const AccessRow& row) {
  const auto likeness = [&](const AccessRow& own) {
    return std::tuple(figure_data.launch().arrays[own.array].name == other.launch().arrays[row.array].name,
                      own.access == row.access, own.text == row.text, own.shared == row.shared, own.wasted_bytes());
  };
  return number_of(figure_data, *std::ranges::max_element(accesses_of(figure_data), {}, likeness));
}

/// Both launches show the access that was chosen, or else the worst access of either.
void match_accesses(const FigureData& current, View& current_view, const FigureData& pinned, View& pinned_view) {
  const AccessRow* own = chosen_row(current, current_view);
  const AccessRow* other = chosen_row(pinned, pinned_view);
  if (own == nullptr || other == nullptr) return;
  if (current_view.access == 0 && other->wasted_bytes() > own->wasted_bytes()) {
    current_view.access = counterpart(current, pinned, *other);
  } else {
    pinned_view.access = counterpart(pinned, current, *own);
  }
}

std::vector<ComparedCount> compared_counts(const FigureData& figure_data) {
  const auto& accesses = figure_data.report.accesses;
  const AccessTotals totals = accesses ? totals_of(*accesses) : AccessTotals();
  return {{"sectors", accesses ? std::optional<Count>(totals.sectors) : std::nullopt},
          {"words in one bank", totals.bank_ways > 0 ? std::optional<Count>(totals.bank_ways) : std::nullopt}};
}

}  // namespace

ShownRequest shown_request(const FigureData& figure_data, const View& view) {
  const StepTrace& step_trace = figure_data.analyses.history->step_trace;
  const Launch& launch = figure_data.launch();
  ShownRequest shown{chosen_row(figure_data, view),
                     step_trace.request.block * launch.warps_per_block() + step_trace.request.warp.value_or(0)};
  const auto found = shown.row != nullptr ? step_trace.requests.find({shown.row->operation, shown.row->array})
                                          : step_trace.requests.end();
  if (found == step_trace.requests.end()) return shown;
  const Array& array = launch.arrays[shown.row->array];
  const std::vector<Request>& requests = found->second.first;
  const auto cost = [&](const Request& request) {
    return record::worst_of(tally_of(request, array.space, array.bytes(), 0));
  };
  shown.kept = std::ssize(requests);
  shown.made = found->second.count;
  shown.turn = view.request > 0 ? std::min(view.request, shown.kept) - 1
                                : std::ranges::max_element(requests, {}, cost) - requests.begin();
  shown.request = &requests[shown.turn];
  return shown;
}

constexpr ViewType memory_view = {
    .title = "Memory",
    .question = "What does a warp fetch?",
    .alt_text = [](const FigureData&, const FigureData*, const View&) -> std::string {
      return "A warp's 32 lanes, with an arrow from each to the sector or bank of memory that it "
             "touches. What is fetched and not used, or waits for its bank, is hatched.";
    },
    .need = need,
    .example = example,
    .headline = headline,
    .draw = draw,
    .legend = legend,
    .height =
        [](const FigureData& figure_data, const View&, double) {
          return request_height + 40 + std::max(ranking_height(figure_data), ranking_head + 2 * row_height);
        },
    .advance = advance,
    .step_name = "access",
    .notes = notes,
    .comparison = {.when_equal = "Both touch as many sectors",
                   .counts = compared_counts,
                   .match = match_accesses,
                   .height = [](const FigureData&,
                                const FigureData&) { return std::optional(2 * request_height + 110); }},
    .counts_requests = true};

}  // namespace gridscope
