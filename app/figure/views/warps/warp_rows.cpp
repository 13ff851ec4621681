#include "app/figure/views/warps/warp_rows.hpp"

#include <ranges>

#include "app/analysis/text/names.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/plane/plane_labels.hpp"
#include "app/figure/plane/thread_plane.hpp"

namespace gridscope {
namespace {

using record::warp_size;

constexpr double numbers_height = 17;
/// The gap between two blocks is this share of a warp's pitch.
constexpr double block_gap = 0.2;

double pitches_in(const Launch& launch) { return real(launch.warps()) + block_gap * real(launch.blocks() - 1); }

Span verdict_on(const ViewContext& context, Count warp) {
  const Trace& trace = context.figure_data.trace;
  const Theme& theme = context.pen.theme;
  if (trace.summary->divergent[warp] != 0) return {"diverges", Font::sans_bold, theme.of(Tone::divergent)};
  const Range threads = trace.launch->threads_of_warp(warp);
  const bool idle = std::ranges::all_of(std::views::iota(threads.begin, threads.end),
                                        [&](Count thread) { return is_filtered(trace.flags_of(thread)); });
  return idle ? Span{"is idle", Font::sans, theme.of(Tone::filtered)} : Span{"agrees", Font::sans, theme.muted};
}

void name_warp(ViewContext& context, Count warp, Count chosen_warp, Box box) {
  const bool chosen = warp == chosen_warp;
  constexpr double two_lines = 40;
  Pen& pen = context.pen;
  if (box.height() >= two_lines) {
    const double middle = box.centre().y;
    name_row(pen, {box.left, middle, box.right, middle + two_lines / 2}, verdict_on(context, warp));
    box = {box.left, middle - two_lines / 2, box.right, middle};
  }
  name_row(pen, box,
           {warp_name(context.figure_data.launch(), warp), chosen ? Font::mono_bold : Font::mono,
            chosen ? pen.theme.ink : pen.theme.muted});
}

}  // namespace

CellCode code_in_warp(const Trace& trace, Count thread) {
  return code_in_warp(trace.flags_of(thread), trace.summary->divergent[trace.launch->warp_of(thread)]);
}

double warp_rows_height(const Launch& launch, double pitch) {
  return heading_height + numbers_height + pitches_in(launch) * pitch;
}

void draw_warp_rows(ViewContext& context, Count chosen, Box box, double names_width) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const std::string how = "one to a row";
  pen.heading(box.cut_top(heading_height), "Every warp", {how + context.hint("; click a warp"), how});
  Box names = box.cut_left(names_width);
  const Columns columns = Columns::in(box, warp_size);
  name_lane_numbers(pen, names);
  number_columns(pen, columns, box.cut_top(numbers_height).top + 7);

  // The longest label decides for all rows.
  Spans labels;
  double size = text_size::body;
  for (Count thread = 0; thread < launch.threads(); ++thread) {
    labels.push_back({label_of(context, {Item::Kind::thread, thread}), Font::mono, pen.theme.ink});
    size = pen.size_to_fit({labels.back()}, size, columns.pitch - cell_padding);
  }
  const double pitch = box.height() / pitches_in(launch);
  for (Count warp = 0; warp < launch.warps(); ++warp) {
    if (warp > 0 && warp % launch.warps_per_block() == 0) box.top += block_gap * pitch;
    const Interval row = rows_of(box.cut_top(pitch));
    const Range threads = launch.threads_of_warp(warp);
    std::vector<CellCode> codes(warp_size);
    for (Count thread = threads.begin; thread < threads.end; ++thread)
      codes[thread - threads.begin] = code_in_warp(context.figure_data.trace, thread);
    draw_cell_rows(pen, columns, row, codes);
    for (Count lane = threads.end - threads.begin; lane < warp_size; ++lane)
      draw_empty_place(pen, columns.box(lane, row));
    write_in_cells(pen, columns, row, {labels.begin() + threads.begin, labels.begin() + threads.end}, size);
    name_warp(context, warp, chosen, {names.left, row.from, names.right, row.to});
    add_thread_panel(context, columns, row, threads);
  }
}

}  // namespace gridscope
