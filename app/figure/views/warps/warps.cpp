// The warps view shows every warp of the grid, one block cut into warps, and which way one warp's lanes go.

#include <ranges>

#include "app/analysis/divergence.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/plane/plane_panel.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/warps/warp_rows.hpp"

namespace gridscope {
namespace {

using record::warp_size;

constexpr double lanes_height = 52;
constexpr double high_split = 38;
constexpr double highest_split = 60;
constexpr double largest_cell = 96;
/// The grid with a block under it needs this height.
constexpr double least_stacked_height = 280;
constexpr double gutter = 30;

/// Draws lines along the sides of cells whose neighbour is in another warp. `warp_at` gives -1 where there is no
/// thread.
void draw_warp_borders(Pen& pen, const std::array<Range, 2>& cells, const std::function<Count(Spot)>& warp_at,
                       const std::function<Box(Spot)>& box_at, double width) {
  const Stroke stroke{pen.theme.ink.faded(0.75), width};
  for (const int axis : {0, 1}) {
    for (Count across = cells[1 - axis].begin + 1; across < cells[1 - axis].end; ++across) {
      const auto spot = [&](Count along, Count line) { return axis == 0 ? Spot{along, line} : Spot{line, along}; };
      std::optional<Point> start;
      Point end;
      for (Count along = cells[axis].begin; along <= cells[axis].end; ++along) {
        const bool parts = along < cells[axis].end && warp_at(spot(along, across)) >= 0 &&
                           warp_at(spot(along, across - 1)) >= 0 &&
                           warp_at(spot(along, across)) != warp_at(spot(along, across - 1));
        const Box box = parts ? box_at(spot(along, across)) : Box();
        // Blocks and slices stand apart already.
        const bool touches = parts && !box_at(spot(along, across - 1)).grown(0.01).within(box).empty();
        if (start && (!touches || (box.origin() - end).length() > 0.01)) {
          pen.line(*start, end, stroke);
          start.reset();
        }
        if (!touches) continue;
        start = start.value_or(box.origin());
        end = axis == 0 ? Point{box.right, box.top} : Point{box.left, box.bottom};
      }
    }
  }
}

void draw_grid(ViewContext& context, Box box) {
  constexpr double smallest_bordered = 3.2;
  const Launch& launch = context.figure_data.launch();
  const Box heading = box.cut_top(heading_height);
  PlaneFit fit = fit_plane(context, nullptr, box, is_linear(launch) ? 44 : largest_cell);
  fit.plane = &context.figure_data.analyses.warps->plane;
  draw_plane(context, fit, CameraId::threads);
  const std::string how = fit.data_edge ? "the dashed line is the edge of the data" : "block after block";
  context.pen.heading(heading, "Every warp", {how + context.hint("; click a warp, scroll to zoom"), how});
  const PlaneFrame frame(fit, context.view.camera(CameraId::threads));
  if (is_linear(launch) || std::min(frame.cell.x, frame.cell.y) < smallest_bordered) return;
  std::array<Range, 2> cells{};
  for (const int axis : {0, 1}) {
    const Ruler& ruler = fit.rulers[axis];
    cells[axis] = {ruler.cell_at(frame.visible(axis).from),
                   std::min(ruler.cell_at(frame.visible(axis).to) + 1, ruler.cells())};
  }
  context.pen.add(Clip{fit.box});
  draw_warp_borders(
      context.pen, cells,
      [&](Spot spot) {
        const std::optional<Count> thread = fit.plane->tiling.number_at(spot);
        return thread ? launch.warp_of(*thread) : -1;
      },
      [&](Spot spot) { return frame.box_of(spot); }, frame.cell.y >= 14 ? 1.8 : 1);
  context.pen.add(Clip{});
}

/// A block keeps its rows unless they are too long or too many to see. Then each warp is a row.
Count block_columns(const Launch& launch) {
  const Count width = launch.block.size.x;
  return launch.block.rank > 1 && width <= 64 && launch.block_size() / width <= 32 && width > 1 ? width : warp_size;
}

/// A block of half a warp or less is drawn without its unused lanes, which would dwarf it. The warp's own row has them.
Count block_cells(const Launch& launch) {
  return 2 * launch.block_size() <= warp_size && block_columns(launch) != warp_size
             ? launch.block_size()
             : launch.warps_per_block() * warp_size;
}

Count block_rows(const Launch& launch) { return ceil_div(block_cells(launch), block_columns(launch)); }

/// Draws the threads in threadIdx order, and then the lanes of the last warp that have no thread.
void draw_block(ViewContext& context, Count warp, Box box) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const Count block = warp / launch.warps_per_block();
  const Count across = block_columns(launch);
  const Count down = block_rows(launch);
  const Count first = block * launch.block_size();
  const bool in_rows = across == launch.block.size.x || launch.block.rank == 1;
  pen.heading(box.cut_top(heading_height), capitalised(block_name(launch, block)),
              {fmt::format("cut into {}, {}; showing lanes", counted(launch.warps_per_block(), "warp"),
                           in_rows ? "x fastest" : "one to a row"),
               "cut into " + counted(launch.warps_per_block(), "warp")});
  const Box names = box.cut_left(66);
  const double height = std::min(box.height() / real(down), across == warp_size ? 30.0 : 64.0);
  const Columns columns =
      Columns::in(box, across, across == warp_size ? 44 : std::max(std::clamp(2 * height, 20.0, 44.0), height));
  const auto box_at = [&](Spot spot) {
    return columns.box(spot.x, {box.top + real(spot.y) * height, box.top + real(spot.y + 1) * height});
  };
  std::vector<CellCode> codes(across * down);
  for (Count i = 0; i < launch.block_size(); ++i) codes[i] = code_in_warp(context.figure_data.trace, first + i);
  draw_cell_rows(pen, columns, {box.top, box.top + real(down) * height}, codes, CellStyle::tiles);
  for (Count i = launch.block_size(); i < block_cells(launch); ++i)
    draw_empty_place(pen, box_at({i % across, i / across}));
  // The longest labels decide for all rows.
  const auto label = [&](Count i) { return Span{std::to_string(i % warp_size), Font::mono, pen.theme.ink}; };
  const bool labelled =
      columns.pitch >= pen.mono_width(2, std::max(9.5, pen.smallest_text)) + cell_padding && height >= 14;
  for (Count row = 0; labelled && row < down; ++row) {
    Spans texts;
    for (Count i = row * across; i < std::min((row + 1) * across, launch.block_size()); ++i) texts.push_back(label(i));
    write_in_cells(pen, columns, rows_of(box_at({0, row})), texts,
                   std::min(text_size::index, (columns.pitch - cell_padding) / pen.mono_width(2, 1)));
  }
  draw_warp_borders(
      pen, {Range{0, across}, Range{0, down}},
      [&](Spot spot) {
        return spot.y * across + spot.x < launch.block_size() ? (spot.y * across + spot.x) / warp_size : -1;
      },
      box_at, across == warp_size ? 1 : 2);
  const Count layer = launch.block.size.y;
  for (Count z = 0; launch.block.rank == 3 && in_rows && real(layer) * height >= 14 && z < launch.block.size.z; ++z) {
    const Interval rows{box.top + real(z * layer) * height, box.top + real((z + 1) * layer) * height};
    if (columns.right() + 64 > box.right) break;
    pen.line({columns.right() + 6, rows.from + 3}, {columns.right() + 6, rows.to - 3}, {pen.theme.muted});
    pen.text(pen.label(fmt::format("z = {}", z)), {columns.right() + 12, rows.middle()}, 12);
  }
  double free_from = 0;
  for (Count own = 0; own < launch.warps_per_block(); ++own) {
    const Count top_row = own * warp_size / across;
    const Count end_row = std::min(ceil_div((own + 1) * warp_size, across), down);
    const double y = box.top + real(top_row + end_row) / 2 * height;
    if (y < free_from) continue;
    const bool chosen = own == warp % launch.warps_per_block();
    name_row(
        pen, {names.left, y, names.right, y},
        {fmt::format("warp {}", own), chosen ? Font::mono_bold : Font::mono, chosen ? pen.theme.ink : pen.theme.muted},
        text_size::index);
    free_from = y + 14;
  }
  add_thread_panel(context, columns, {box.top, box.top + real(ceil_div(launch.block_size(), across)) * height},
                   {first, first + launch.block_size()});
}

/// If there is no room for all, divergent evaluations are kept first, and then each condition's first evaluation.
std::vector<Split> splits_to_show(std::vector<Split> splits, Count room) {
  std::vector<bool> has_one(splits.empty() ? 0 : splits.back().condition + 1);
  std::vector<std::pair<int, Split>> ranked;
  for (const Split& split : splits) {
    const bool is_first = split.diverges() && !has_one[split.condition];
    has_one[split.condition] = has_one[split.condition] || is_first;
    ranked.emplace_back(is_first ? 0 : split.diverges() ? 1 : split.turn == 0 ? 2 : 3, split);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  splits.clear();
  for (const auto& [rank, split] : ranked | std::views::take(std::max<Count>(room, 0))) splits.push_back(split);
  std::ranges::sort(splits, {}, [](const Split& split) { return std::pair(split.condition, split.turn); });
  return splits;
}

double split_height(double width) { return width < wide_view_width ? 38 : 25; }

void draw_split(ViewContext& context, const Split& split, const Span& turn, const Box& names, const Box& row) {
  Pen& pen = context.pen;
  std::vector<CellCode> codes(warp_size);
  Spans texts(warp_size);
  for (int lane = 0; lane < warp_size; ++lane) {
    if ((split.lanes >> lane & 1) == 0) continue;
    const bool holds = (split.holds >> lane & 1) != 0;
    codes[lane] = holds ? cell::hue(1) : cell::hue(1) | cell::read_only;
    texts[lane] = {holds ? "T" : "F", holds ? Font::mono_bold : Font::mono, holds ? pen.theme.ink : pen.theme.muted};
  }
  const Columns columns = Columns::in(row, warp_size);
  draw_cell_rows(pen, columns, rows_of(row), codes);
  write_in_cells(pen, columns, rows_of(row), texts, text_size::index);
  const Condition& condition = context.figure_data.trace.program->conditions[split.condition];
  const Span text{condition.text.empty() ? fmt::format("line {}", condition.line) : condition.text,
                  split.diverges() ? Font::mono_bold : Font::mono,
                  pen.theme.of(split.diverges() ? Tone::divergent : Tone::plain)};
  const double size = std::max(
      {pen.size_to_fit({text, turn}, text_size::label, names.width() - 10), text_size::least, pen.smallest_text});
  const Spans name = {pen.shortened(text, size, names.width() - 9.9 - pen.width(turn, size)), turn};
  const bool beside = names.right <= row.left;
  pen.add(Text{
      name, {beside ? names.right - 10 : names.left, names.centre().y}, size, beside ? Align::right : Align::left});
}

double names_width(double width) { return width < wide_view_width ? 0 : std::min(width * 0.22, 230.0); }

void draw_warp(ViewContext& context, Count warp, const std::vector<Split>& splits, Box box) {
  Pen& pen = context.pen;
  const Trace& trace = context.figure_data.trace;
  const Launch& launch = *trace.launch;
  const bool roomy = box.width() >= wide_view_width;
  const Box heading = box.cut_top(tight_heading_height);
  Box names = box.cut_left(names_width(box.width()));
  const Range threads = launch.threads_of_warp(warp);
  std::vector<CellCode> codes;
  for (Count thread = threads.begin; thread < threads.end; ++thread) codes.push_back(code_in_warp(trace, thread));
  const double spare = box.height() - lanes_height - high_split * real(std::ssize(splits)) - 4;
  const Box lanes = box.cut_top(lanes_height + std::max(spare, 0.0) / real(std::ssize(splits) + 1));
  draw_lanes(context, warp, lanes, std::move(codes));
  if (roomy) {
    name_lane_numbers(pen, names);
    name_row(pen, names.cut_top(lanes.height() - 11),
             pen.label(launch.block.rank == 1   ? "threadIdx.x"
                       : launch.block.rank == 2 ? "threadIdx.x over .y"
                                                : "threadIdx.x over .y,.z"));
  }
  box.top += 4;
  const double least = split_height(heading.width());
  const std::vector<Split> shown = splits_to_show(splits, static_cast<Count>((box.height() + 0.01) / least));
  const double height = std::clamp(box.height() / std::max(real(std::ssize(shown)), 1.0), least, highest_split);
  for (const Split& split : shown) {
    Box row = box.cut_top(height);
    const bool repeats = std::ranges::count(splits, split.condition, &Split::condition) > 1;
    const Box name = roomy ? Box{names.left, row.top, names.right, row.bottom} : row.cut_top(18);
    draw_split(context, split, pen.label(repeats ? fmt::format(" #{}", grouped(split.turn + 1)) : ""), name, row);
  }
  const auto diverging = std::ranges::count_if(splits, &Split::diverges);
  const std::string remark =
      !trace.has_detail(warp / launch.warps_per_block()) ? ""
      : splits.empty()                                   ? "evaluates no condition"
      : splits.size() == 1 ? diverging > 0 ? "its lanes go both ways" : "its lanes all go one way"
      : diverging > 0
          ? fmt::format("its lanes go both ways at {} of {}", grouped(diverging), counted(std::ssize(splits), "test"))
          : "its lanes agree on every test";
  const std::string rest = shown.size() < splits.size() ? fmt::format("; {} shown", shown.size()) : "";
  pen.heading(heading, capitalised(warp_name(launch, warp)), {remark + rest, remark});
}

double warp_height(Count splits, double width) {
  return heading_height + lanes_height + split_height(width) * real(std::min<Count>(splits, 8));
}

bool stacks(const Launch& launch, double width) { return width < wide_view_width || is_linear(launch); }

double block_height(const Launch& launch) { return heading_height + std::min(real(block_rows(launch)) * 26, 230.0); }

/// Returns the height that the grid and the block need, above the chosen warp.
double top_height(const FigureData& figure_data, double width) {
  const Launch& launch = figure_data.launch();
  const double grid =
      is_linear(launch) ? std::min(real(figure_data.planes->threads.tiling.height()) * 34 + 40, 200.0) : 300;
  const bool has_block = stacks(launch, width) && launch.warps_per_block() > 1;
  return part_gap + (has_block ? std::max(grid + block_height(launch) + part_gap, least_stacked_height) : grid);
}

/// If the grid has only a few lines, the spare room goes to more conditions, in higher rows.
double room_for_warp(const FigureData& figure_data, Count splits, const Box& box) {
  const Launch& launch = figure_data.launch();
  const double usual = std::min(warp_height(splits, box.width()),
                                std::max(box.height() * 0.42, box.height() - top_height(figure_data, box.width())));
  if (!is_linear(launch) || box.width() < wide_view_width) return usual;
  double above = heading_height + 58 * real(figure_data.planes->threads.tiling.height()) + 44;
  if (launch.warps_per_block() > 1) above = std::max(above + block_height(launch), least_stacked_height) + part_gap;
  const double most = heading_height + lanes_height + high_split * real(splits);
  return std::max(usual, std::min(most, box.height() - above));
}

/// Returns whether there is room to give each warp a row of its own, whichever of them is chosen.
bool has_rows(const Launch& launch, const Box& box) {
  return is_linear(launch) && box.width() >= wide_view_width &&
         warp_rows_height(launch, least_warp_pitch) + part_gap + warp_height(2, box.width()) <= box.height();
}

/// The rows grow to their usual height, then the chosen warp gets what its tests need, and then both grow.
void draw_as_rows(ViewContext& context, Count warp, const std::vector<Split>& splits, Box box) {
  const Launch& launch = context.figure_data.launch();
  const double room = box.height() - part_gap;
  const auto left_by_rows = [&](double pitch) { return room - warp_rows_height(launch, pitch); };
  const double needed = std::min(warp_height(std::ssize(splits), box.width()), left_by_rows(least_warp_pitch));
  const double most = heading_height + lanes_height - high_split + highest_split * real(std::ssize(splits) + 1);
  const double below = std::max(needed, std::min(most, left_by_rows(usual_warp_pitch)));
  const double above = std::min(room - below, warp_rows_height(launch, largest_warp_pitch));
  draw_warp_rows(context, warp, box.cut_top(above), names_width(box.width()));
  box.top += part_gap + std::min(room - above - below, 3 * part_gap);
  draw_warp(context, warp, splits, box.cut_top(below));
}

void draw(ViewContext& context, Box box) {
  const Launch& launch = context.figure_data.launch();
  const Count warp = launch.warp_of(subject_of(context.figure_data, context.view));
  context.layout.wanted_blocks.push_back(warp / launch.warps_per_block());
  const std::vector<Split> splits = splits_of(context.figure_data.trace, warp);
  if (has_rows(launch, box)) return draw_as_rows(context, warp, splits, box);
  const double wanted = top_height(context.figure_data, box.width()) + warp_height(std::ssize(splits), box.width());
  if (box.height() + 0.01 >= std::min(wanted, 340.0)) {
    draw_warp(context, warp, splits, box.cut_bottom(room_for_warp(context.figure_data, std::ssize(splits), box)));
    box.bottom -= part_gap;
  }
  if (!stacks(launch, box.width())) {
    draw_block(context, warp, box.cut_right(box.width() * 0.44));
    box.right -= gutter;
  } else if (box.height() >= least_stacked_height && launch.warps_per_block() > 1) {
    draw_block(context, warp, box.cut_bottom(std::min(block_height(launch), box.height() * 0.56)));
    box.bottom -= part_gap;
  }
  draw_grid(context, box);
}

double height(const FigureData& figure_data, const View& view, double width) {
  const Launch& launch = figure_data.launch();
  const Count splits = std::ssize(splits_of(figure_data.trace, launch.warp_of(subject_of(figure_data, view))));
  constexpr Count most_rows = 12;
  if (is_linear(launch) && width >= wide_view_width && launch.warps() <= most_rows)
    return warp_rows_height(launch, usual_warp_pitch) + part_gap + warp_height(splits, width);
  return top_height(figure_data, width) + warp_height(splits, width);
}

/// Says how a block is cut into warps, as in "A warp is 2 rows of 16".
std::string cut_sentence(const Launch& launch) {
  const Count width = launch.block.size.x;
  if (const Count spare = launch.warps_per_block() * warp_size - launch.block_size(); spare > 0) {
    return fmt::format("A block of {} leaves {} of its {}warp unused.", grouped(launch.block_size()),
                       counted(spare, "lane"), launch.warps_per_block() > 1 ? "last " : "");
  }
  if (launch.block.rank == 1) return "";
  if (width % warp_size == 0) return "A warp lies within one row of its block.";
  if (warp_size % width != 0) return fmt::format("Warps run on from one row of {} into the next.", width);
  return fmt::format("A warp is {} rows of {}, so an edge across the rows splits it, and one between warps does not.",
                     warp_size / width, width);
}

Headline headline(const FigureData& figure_data, const View& /*view*/) {
  const Launch& launch = figure_data.launch();
  const Counts& counts = figure_data.report.counts;
  const std::vector<Count>& by_condition = figure_data.trace.summary->divergent_warps;
  Sentence title = {{launch.warps() == 1 ? "The one warp does not diverge"
                                         : fmt::format("None of the {} diverges", counted(launch.warps(), "warp"))}};
  if (counts.divergent_warps > 0) {
    const auto worst = std::ranges::max_element(by_condition);
    title = {
        {fmt::format("{} of {}", grouped(counts.divergent_warps), counted(launch.warps(), "warp")), Tone::divergent},
        {fmt::format(" {}, {}at {}", agreeing(counts.divergent_warps, "diverges", "diverge"),
                     *worst == counts.divergent_warps ? "" : grouped(*worst) + " of them ",
                     condition_name(figure_data.trace.program->conditions[worst - by_condition.begin()]))}};
  }
  return {title, std::string(trimmed(fmt::format(
                     "{} × {}: {} {}, {} divergent, {} idle. {}", counted(launch.blocks(), "block"),
                     counted(launch.warps_per_block(), "warp"), grouped(figure_data.analyses.warps->plain_warps),
                     launch.block_size() % warp_size == 0 ? "full" : "undivided", grouped(counts.divergent_warps),
                     grouped(counts.idle_warps), cut_sentence(launch))))};
}

Legend legend(const Pen& /*pen*/, const FigureData& figure_data, const View& /*view*/) {
  const Counts& counts = figure_data.report.counts;
  Legend all = {{{cell::hue(0)}, "in a warp that agrees"}};
  if (counts.divergent_warps > 0)
    all.push_back(
        {{cell::hue(0) | cell::divergent, cell::filtered | cell::divergent}, "in a divergent warp: active, filtered"});
  if (counts.idle_warps > 0) all.push_back({{cell::filtered}, "in an idle warp"});
  if (counts.threads(is_illegal).count > 0) all.push_back({{cell::illegal}, "illegal access"});
  return all;
}

/// The example is in a divergent warp. The data's edges meet in the last block, so that block also shows idle warps.
Count example(const FigureData& figure_data, const View& /*view*/) {
  const Launch& launch = figure_data.launch();
  const Count from = figure_data.report.counts.idle_warps > 0 ? launch.warps() - launch.warps_per_block() : 0;
  return launch.threads_of_warp(next_divergent_warp(figure_data.trace, from).value_or(0)).begin;
}

std::map<int, LineNote> notes(const FigureData& figure_data, const View& /*view*/, Count /*thread*/) {
  std::map<int, Count> by_line;
  for (std::size_t i = 0; i < figure_data.trace.program->conditions.size(); ++i) {
    Count& most = by_line[figure_data.trace.program->conditions[i].line];
    most = std::max(most, figure_data.trace.summary->divergent_warps[i]);
  }
  std::map<int, LineNote> all;
  for (const auto& [line, warps] : by_line) {
    all[line] = {{counted(warps, "divergent warp"), grouped(warps) + " diverge", grouped(warps)},
                 warps > 0 ? Tone::divergent : Tone::muted};
  }
  return all;
}

std::vector<ComparedCount> compared_counts(const FigureData& figure_data) {
  const Counts& counts = figure_data.report.counts;
  return {{"divergent warps", counts.divergent_warps}, {"idle warps", counts.idle_warps}};
}

}  // namespace

constexpr ViewType warps_view = {
    .title = "Warps",
    .question = "Which threads run together?",
    .alt_text = [](const FigureData&, const FigureData*, const View&) -> std::string {
      return "The grid's threads with those of divergent warps darkened, one block cut into warps, and one warp's 32 "
             "lanes with the way that each goes at each condition.";
    },
    .need =
        [](const FigureData& figure_data, const View&) {
          return figure_data.analyses.warps ? std::nullopt
                                            : std::optional(AnalysisRequest{AnalysisRequest::Kind::warp_map});
        },
    .example = example,
    .headline = headline,
    .draw = draw,
    .legend = legend,
    .height = height,
    .advance =
        [](const FigureData& figure_data, View& view, int direction) {
          view.selected = thread_of_next_warp(figure_data.launch(), subject_of(figure_data, view), direction);
        },
    .step_name = "warp",
    .notes = notes,
    .comparison = {.when_equal = "As many warps diverge in both", .counts = compared_counts},
    .labels = LabelChoice::threads};

}  // namespace gridscope
