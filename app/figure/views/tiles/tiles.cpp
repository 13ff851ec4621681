// The tiles view shows what one block loads, where it keeps that, and what one of its threads makes of it.
#include "app/figure/views/tiles/phase_diagram.hpp"
#include "app/figure/views/tiles/round_diagram.hpp"
#include "app/figure/views/tiles/tile_words.hpp"

namespace gridscope {
namespace {

/// The example writes an element near the start of a vector, where a stencil meets the edge, or near the middle of a
/// matrix, where a block has neighbours on all sides.
Count tiles_example(const FigureData& figure_data, const View& /*view*/) {
  const Report& report = figure_data.report;
  const Array* main = figure_data.main_array();
  if (main == nullptr || main->elements() == 0 || !report.counts.main_array ||
      (!report.findings.empty() && report.findings.front().severity == Severity::error))
    return report.example;
  const Dim3& size = main->shape.size;
  const Launch& launch = figure_data.launch();
  Dim3 middle{size.x / 2, size.y / 2, size.z / 2};
  // The numbers of a block's first thread explain least.
  for (int axis = 0; axis < axes; ++axis) {
    if (middle[axis] % launch.block.size[axis] == 0)
      middle[axis] = std::min(middle[axis] + launch.block.size[axis] / 3, size[axis] - 1);
  }
  const Count element = main->shape.rank > 1       ? size.number(middle)
                        : size.x > launch.blocks() ? std::min<Count>(size.x - 1, launch.block_size() * 2 / 3)
                                                   : 0;
  const record::Mark mark = figure_data.trace.mark_of(*report.counts.main_array, element);
  return mark != 0 ? record::owner_of(mark) : report.example;
}

std::optional<AnalysisRequest> tiles_need(const FigureData& figure_data, const View& view) {
  if (!figure_data.report.traffic) return AnalysisRequest{AnalysisRequest::Kind::accesses};
  const Count thread = subject_of(figure_data, view);
  const auto& flow = figure_data.analyses.flow;
  if (flow && flow->trace.thread == thread) return std::nullopt;
  return AnalysisRequest{.kind = AnalysisRequest::Kind::flow, .thread = thread};
}

void draw_tiles(ViewContext& context, Box box) {
  const BlockFlow& flow = *context.figure_data.analyses.flow;
  if (!flow.phases.empty() && !flow.arrays.empty()) return draw_phase_diagram(context, box);
  if (!flow.rounds.empty()) return draw_round_diagram(context, box);
  context.pen.paragraph({{"This block touches no array.", Font::sans, context.pen.theme.muted}}, box,
                        text_size::heading, 2);
}

std::vector<ComparedCount> compared_traffic(const FigureData& figure_data) {
  const std::optional<LaunchTraffic>& traffic = figure_data.report.traffic;
  return {{"global loads", traffic ? std::optional(traffic->global_loads) : std::nullopt},
          {"global stores", traffic ? std::optional(traffic->global_stores) : std::nullopt}};
}

}  // namespace

constexpr ViewType tiles_view = {
    .title = "Tiles",
    .question = "What does a block load, and share?",
    .alt_text = [](const FigureData& figure_data, const FigureData*, const View&) -> std::string {
      return figure_data.analyses.flow && figure_data.analyses.flow->phases.empty()
                 ? "A row of cells for each round of one block's writes, with lines from what each value was made of."
                 : "The arrays with one block's part marked in each, and arrows to the copy that the block works on. "
                   "What one "
                   "thread reads and writes is outlined.";
    },
    .need = tiles_need,
    .example = tiles_example,
    .headline = tiles_headline,
    .draw = draw_tiles,
    .legend = tiles_legend,
    .height =
        [](const FigureData& figure_data, const View&, double width) {
          return figure_data.analyses.flow->phases.empty() ? round_diagram_height(figure_data, width)
                                                           : phase_diagram_height(figure_data, width);
        },
    .advance = advance_by_steps,
    .step_name = "phase",
    .place =
        [](const FigureData& figure_data, const View& view) {
          return StepPlace{shown_step(*figure_data.analyses.flow, view), figure_data.analyses.flow->steps()};
        },
    .notes = tiles_notes,
    .comparison = {.when_equal = "Both load and store as much", .counts = compared_traffic, .side_by_side = true},
    .labels = LabelChoice::cells,
    .counts_requests = true};

}  // namespace gridscope
