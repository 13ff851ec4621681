// The multiprocessors view shows blocks on SMs over time, and the occupancy that decides how many fit.
#include "app/base/words.hpp"
#include "app/figure/parts/columns.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/sms/placement.hpp"

namespace gridscope {
namespace {

constexpr double occupancy_height = 190;

void draw_limits(Pen& pen, const Schedule& schedule, const Launch& launch, Box box) {
  const Occupancy& occupancy = schedule.occupancy;
  pen.heading(box.cut_top(heading_height), "Occupancy " + percent(occupancy.share()),
              {fmt::format("{} of {} warps; blocks that each resource allows", occupancy.warps, occupancy.most_warps),
               fmt::format("{} of {} warps", occupancy.warps, occupancy.most_warps)});
  const std::array<std::string, 4> demands = {
      fmt::format("{} a block", counted(launch.warps_per_block(), "warp")),
      fmt::format("{} a thread", schedule.registers),
      schedule.shared_bytes > 0 ? fmt::format("{} B a block", grouped(schedule.shared_bytes)) : "none used", ""};
  // A resource that is far from the limit runs off the scale.
  const int most = std::max({occupancy.limits.back().blocks.value_or(1), 2 * occupancy.blocks, 1});
  const double height = std::min(box.height() / 4, 38.0);
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const auto& [name, blocks] = occupancy.limits[i];
    const bool binds = blocks == occupancy.blocks;
    Box row = box.cut_top(height);
    const double y = row.centre().y;
    const Box words = row.cut_left(std::min(row.width() * 0.58, 230.0));
    const Span title{std::string(name), binds ? Font::sans_bold : Font::sans, pen.theme.ink};
    const Spans both = {title, {"  " + demands[i], Font::sans, pen.theme.muted}};
    pen.add(Text{
        both, {words.left, y}, std::max(pen.size_to_fit(both, text_size::body, words.width() - 8), pen.smallest_text)});
    if (!blocks) continue;
    const Colour colour = binds ? pen.theme.accent : pen.theme.muted;
    pen.text({std::to_string(*blocks), binds ? Font::sans_bold : Font::sans, colour}, {row.right, y}, text_size::body,
             Align::right);
    draw_bar(pen, {row.left, y - 6, row.right - 36, y + 6}, real(*blocks) / most, colour.faded(binds ? 1 : 0.4));
    if (*blocks > most) pen.line({row.right - 52, y + 8}, {row.right - 46, y - 8}, {pen.theme.paper, 3});
  }
}

void draw_occupancy_plot(ViewContext& context, const Schedule& schedule, Box box) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  pen.heading(box.cut_top(heading_height + 4), "By block size",
              {"the occupancy that this kernel would have", "occupancy"});
  const Box names = box.cut_left(46);
  const Box foot = box.cut_bottom(20);
  draw_percent_axis(pen, names, box);
  const Columns sizes = Columns::in(box, std::ssize(schedule.by_warps));
  for (Count i = 0; i < sizes.count; ++i) {
    const Box bar = sizes.box(i, {box.bottom - schedule.by_warps[i] * box.height(), box.bottom});
    const bool is_own = i + 1 == launch.warps_per_block();
    if (!bar.empty())
      pen.add(Rect{.box = {bar.left + 1, bar.top, bar.right - 1, bar.bottom},
                   .fill = is_own ? pen.theme.accent : pen.theme.hues[0].pale});
    const Count threads = (i + 1) * record::warp_size;
    const bool last = i + 1 == sizes.count;
    if (i == 0 || threads % 256 == 0)
      pen.text(pen.label(std::to_string(threads)), {last ? sizes.right() : sizes.middle(i), foot.centre().y + 1},
               text_size::tick, last ? Align::right : Align::centre);
    if (launch.block.rank == 1)
      context.button(fmt::format("block.{}", threads), sizes.box(i, rows_of(box)),
                     [threads](Slide& slide) { slide.scene.block.size.x = threads; });
  }
}

void draw(ViewContext& context, Box box) {
  const Schedule& schedule = *context.figure_data.analyses.schedule;
  const bool roomy = box.width() >= wide_view_width;
  const bool runs = schedule.occupancy.blocks > 0;
  if (!runs) box.bottom = std::min(box.bottom, box.top + 2 * occupancy_height + 40);
  if (!runs || box.height() >= occupancy_height + 170) {
    const bool stacked = !roomy && box.height() >= 2 * occupancy_height + (runs ? 170 : 0);
    Box lower = box.cut_bottom(runs ? (stacked ? 2 : 1) * occupancy_height : box.height());
    box.bottom -= 18;
    if (roomy || stacked)
      draw_occupancy_plot(context, schedule,
                          stacked ? lower.cut_bottom(occupancy_height - 10) : lower.cut_right(lower.width() * 0.48));
    if (roomy) lower.right -= 40;
    draw_limits(context.pen, schedule, context.figure_data.launch(), lower);
  }
  if (runs) draw_placement(context, schedule, box);
}

Sentence waves_title(const Launch& launch, const Schedule& schedule) {
  const Count waves = ceil_div(launch.blocks(), schedule.capacity());
  const double last = real(launch.blocks() - (waves - 1) * schedule.capacity()) / real(schedule.capacity());
  const std::string blocks = counted(launch.blocks(), "block");
  if (last == 1) return {{fmt::format("{} fill ", blocks)}, {counted(waves, "wave"), Tone::thread}, {" exactly"}};
  if (waves == 1)
    return {{fmt::format("{} {} only ", blocks, agreeing(launch.blocks(), "fills", "fill"))},
            {percent(last), Tone::filtered},
            {" of the GPU"}};
  return {{blocks + " take "},
          {counted(waves, "wave"), Tone::thread},
          {", and the last is "},
          {percent(last) + " full", Tone::filtered}};
}

Headline headline(const FigureData& figure_data, const View& /*view*/) {
  const Schedule& schedule = *figure_data.analyses.schedule;
  const Occupancy& occupancy = schedule.occupancy;
  if (occupancy.blocks == 0) {
    return {{{"This block "}, {"does not fit", Tone::illegal}, {" on an SM of the " + schedule.card.name}},
            fmt::format(
                "The SM has too little of its {}, so CUDA would refuse the optimised kernel. Choose a smaller block.",
                occupancy.limited_by())};
  }
  const std::string room = fmt::format("{} SMs × {} each, limited by {}.", schedule.card.sms,
                                       counted(occupancy.blocks, "block"), occupancy.limited_by());
  if (const std::optional<Timeline>& timeline = schedule.measured) {
    return {waves_title(figure_data.launch(), schedule),
            fmt::format("Measured on the {}, optimised: {} The tail is {} of the time.", schedule.card.name, room,
                        percent(1 - timeline->last_start / timeline->cycles))};
  }
  return {
      waves_title(figure_data.launch(), schedule),
      fmt::format("A model of the {}, not a measurement{}: {} All blocks take equally long in it.", schedule.card.name,
                  schedule.why_model.empty() ? "" : fmt::format(" ({})", schedule.why_model), room)};
}

Legend legend(const Pen& /*pen*/, const FigureData& figure_data, const View& /*view*/) {
  const Schedule& schedule = *figure_data.analyses.schedule;
  if (schedule.occupancy.blocks == 0) return {};
  const LegendEntry blocks{{cell::hue(0), cell::hue(1), cell::hue(2)}, "a block, by wave"};
  return {blocks, schedule.measured ? LegendEntry{{inactive_cell}, "some of these slots are free"}
                                    : LegendEntry{{cell::filtered}, "idle: room for a block, and none to run"}};
}

std::vector<ComparedCount> compared_counts(const FigureData& figure_data) {
  const auto& schedule = figure_data.analyses.schedule;
  return {{"warps on an SM", schedule ? std::optional<Count>(schedule->occupancy.warps) : std::nullopt}};
}

}  // namespace

constexpr ViewType sms_view = {
    .title = "Multiprocessors",
    .question = "Where and when do blocks run?",
    .alt_text = [](const FigureData&, const FigureData*, const View&) -> std::string {
      return "The GPU's multiprocessors side by side, with their blocks in waves from top to bottom, over the limits "
             "of occupancy and a bar for each block size.";
    },
    .need =
        [](const FigureData& figure_data, const View& view) {
          const auto& schedule = figure_data.analyses.schedule;
          return schedule && schedule->choice == view.card
                     ? std::nullopt
                     : std::optional(AnalysisRequest{.kind = AnalysisRequest::Kind::schedule, .card = view.card});
        },
    .example = [](const FigureData& figure_data,
                  const View&) { return figure_data.launch().threads() - figure_data.launch().block_size(); },
    .headline = headline,
    .draw = draw,
    .legend = legend,
    .height = [](const FigureData&, const View&,
                 double width) { return 260 + (width >= wide_view_width ? 1 : 2) * occupancy_height; },
    .advance =
        [](const FigureData& figure_data, View& view, int direction) {
          const Launch& launch = figure_data.launch();
          const Count block =
              (launch.block_of(subject_of(figure_data, view)) + direction + launch.blocks()) % launch.blocks();
          view.selected = {Item::Kind::thread, block * launch.block_size()};
        },
    .step_name = "block",
    .comparison = {.when_equal = "An SM holds as many warps in both", .counts = compared_counts},
    .uses_card = true};

}  // namespace gridscope
