#include "app/figure/views/tiles/tile_words.hpp"

#include <ranges>
#include <set>

#include "app/analysis/text/names.hpp"
#include "app/analysis/tiles/regions.hpp"
#include "app/analysis/tiles/worked_sum.hpp"
#include "app/base/words.hpp"
#include "app/figure/parts/columns.hpp"

namespace gridscope {
namespace {

const BlockFlow& flow_of(const FigureData& figure_data) { return *figure_data.analyses.flow; }

Count block_of_flow(const FigureData& figure_data) {
  return figure_data.launch().block_of(flow_of(figure_data).trace.thread);
}

/// Returns the shared cells of the phase, or the cells of the round.
std::span<const FlowCell> cells_shown(const BlockFlow& flow, const View& view) {
  if (!flow.phases.empty()) return flow.phases[shown_step(flow, view) - 1].cells;
  return flow.rounds.empty() ? std::span<const FlowCell>() : flow.rounds[shown_round(flow, view)].cells;
}

/// Counts the elements either in shared memory, or outside it.
Count distinct_elements(const FigureData& figure_data, const std::vector<HoldingId>& holdings, bool in_shared) {
  std::set<std::pair<std::size_t, Count>> elements;
  for (const HoldingId id : holdings) {
    const Holding& holding = flow_of(figure_data).trace.holdings[id];
    if ((figure_data.launch().arrays[holding.array].space == record::Space::shared) == in_shared)
      elements.emplace(holding.array, holding.element);
  }
  return std::ssize(elements);
}

/// Returns words such as "A[6][5]". An image's element is named by its pixel.
std::string place_name(const FigureData& figure_data, const Holding& holding) {
  const Array& array = figure_data.launch().arrays[holding.array];
  const Shape& shape = flow_of(figure_data).arrays[flow_of(figure_data).place_of(holding.array)].shape;
  const Count numbers = array.element.numbers();
  const bool is_vector_type = numbers > 1 && numbers <= 4 && array.element.name.ends_with(std::to_string(numbers));
  const std::string member = is_vector_type ? fmt::format(".{}", "xyzw"[holding.part]) : "";
  if (shape.rank == 1 || array.channels > 0 || !array.holds(holding.element) ||
      (array.space == record::Space::shared && array.shape.rank == 1))
    return element_name(array, holding.element) + member;
  std::string name = array.name;
  for (int axis = shape.rank; axis-- > 0;) name += fmt::format("[{}]", shape.size.position(holding.element)[axis]);
  return name + member;
}

Tone tone_of_array(const BlockFlow& flow, std::size_t array) {
  return hue_of_array(flow, array) == 1 ? Tone::block : Tone::thread;
}

std::optional<Sentence> halo_title(const FigureData& figure_data, const View& view) {
  const BlockFlow& flow = flow_of(figure_data);
  const Launch& launch = figure_data.launch();
  const auto input = std::ranges::find_if(flow.arrays, [](const FlowArray& each) { return !each.halo.empty(); });
  if (input == flow.arrays.end() || flow.phases.size() > 1 ||
      (!flow.rounds.empty() && shown_step(flow, view) < flow.steps()))
    return std::nullopt;
  const FlowArray& output = *std::ranges::find(flow.arrays, FlowArray::Use::output, &FlowArray::use);
  const Array& array = launch.arrays[input->array];
  const Count each = array.channels > 0 ? array.channels / array.element.numbers() : 1;
  const auto size_of = [&](const std::vector<Count>& elements, const Shape& shape) {
    Dim3 size = region_around(elements, shape).size;
    const bool is_whole = size.volume() == std::ssize(elements);
    size.x = ceil_div(size.x, each);
    return is_whole ? product_text(size, shape.rank) : grouped(ceil_div(std::ssize(elements), each));
  };
  Sentence title = {
      {fmt::format("{} writes {} {} and reads {}: ", capitalised(block_name(launch, block_of_flow(figure_data))),
                   size_of(output.stored, output.shape), array.channels > 0 ? "pixels" : "elements",
                   size_of(input->loaded, input->shape))},
      {"a halo of " + grouped(ceil_div(std::ssize(input->halo), each)), Tone::halo}};
  Count ghosts = 0;
  for (const Phase& phase : flow.phases) ghosts += std::ranges::count(phase.cells, CellRole::ghost, &FlowCell::role);
  for (const Round& round : flow.rounds)
    ghosts += std::ranges::count(round.cells, CellRole::ghost, &FlowCell::role) +
              std::ranges::count(round.cleared, CellRole::ghost, &FlowCell::role);
  if (ghosts > 0) title.insert(title.end(), {{", and "}, {counted(ghosts, "ghost cell"), Tone::filtered}});
  return title;
}

std::string phase_words(const BlockFlow& flow, const View& view) {
  if (flow.steps() == 1 && flow.trace.whole) return "";
  return fmt::format("phase {} of {}{}: ", grouped(shown_step(flow, view)), flow.trace.whole ? "" : "the first ",
                     grouped(flow.steps()));
}

Sentence phase_title(const FigureData& figure_data, const View& view) {
  const BlockFlow& flow = flow_of(figure_data);
  const Launch& launch = figure_data.launch();
  std::set<std::size_t> tiled;
  for (const FlowCell& cell : cells_shown(flow, view)) {
    if (cell.source) tiled.insert(flow.trace.holdings[*cell.source].array);
  }
  const std::string block = block_name(launch, block_of_flow(figure_data));
  if (tiled.empty()) {
    const Count distinct = distinct_elements(figure_data, flow.phases[shown_step(flow, view) - 1].loads, false);
    if (flow.steps() > 1 || flow.global_reads == 0)
      return {{capitalised(phase_words(flow, view) + block + " reads " + counted(distinct, "element"))}};
    return {{capitalised(block) + " makes "},
            {counted(flow.global_reads, "load"), Tone::thread},
            {" for " + counted(distinct, "element")}};
  }
  Sentence title = {{capitalised(phase_words(flow, view))}};
  for (const std::size_t array : tiled) {
    const bool is_first = array == *tiled.begin();
    if (!is_first) title.push_back({array == *tiled.rbegin() ? " and " : ", "});
    const std::string words = fmt::format("one {}of {}", is_first ? "tile " : "", launch.arrays[array].name);
    title.push_back({text_of(title).empty() ? capitalised(words) : words, tone_of_array(flow, array)});
  }
  title.push_back({fmt::format(" {} in shared memory", agreeing(std::ssize(tiled), "is", "are"))});
  return title;
}

Sentence round_title(const FigureData& figure_data, const View& view) {
  const BlockFlow& flow = flow_of(figure_data);
  const Launch& launch = figure_data.launch();
  if (flow.rounds.empty() || flow.rounds.back().is_input)
    return {{capitalised(block_name(launch, block_of_flow(figure_data))) + " writes nothing"}};
  const FlowArray& last = flow.arrays[flow.rounds.back().array];
  const auto input =
      std::ranges::max_element(flow.arrays, {}, [](const FlowArray& each) { return each.loaded.size(); });
  if (view.step == 0 && flow.steps() > 1 && flow.trace.whole && !input->loaded.empty())
    return {{capitalised(block_name(launch, block_of_flow(figure_data))) + " turns "},
            {fmt::format("{} of {}", counted(std::ssize(input->loaded), "element"), launch.arrays[input->array].name),
             Tone::thread},
            {" into "},
            {fmt::format("{} of {}", grouped(std::ssize(last.stored)), launch.arrays[last.array].name), Tone::halo},
            {", in " + counted(flow.steps(), "phase")}};
  const Round& round = flow.rounds[shown_round(flow, view)];
  std::set<int> threads;
  std::set<int> warps;
  for (const FlowCell& cell : round.cells) {
    threads.insert(flow.trace.holdings[cell.holding].thread);
    warps.insert(flow.trace.holdings[cell.holding].thread / record::warp_size);
  }
  const Count count = std::ssize(threads);
  const bool is_atomic = flow.trace.holdings[round.cells.front().holding].access == record::Access::atomic;
  const std::string in_warps = launch.warps_per_block() > 1 ? ", in " + counted(std::ssize(warps), "warp") + "," : "";
  return {{capitalised(phase_words(flow, view))},
          {fmt::format("{} of {}", grouped(count), counted(launch.block_size(), "thread")), Tone::thread},
          {fmt::format("{} {} {}", in_warps,
                       is_atomic ? agreeing(count, "atomically updates", "atomically update")
                                 : agreeing(count, "writes", "write"),
                       launch.arrays[flow.arrays[round.array].array].name)}};
}

/// A result is something that the followed thread computes in the step on show.
struct ThreadResult {
  std::string name;
  std::string value;
  ValueId made_of;
  int first_interval = 0;
};

std::optional<ThreadResult> result_of_thread(const FigureData& figure_data, const View& view) {
  const BlockFlow& flow = flow_of(figure_data);
  const Phase* phase = flow.phases.empty() ? nullptr : &flow.phases[shown_step(flow, view) - 1];
  const int first = phase != nullptr ? static_cast<int>(phase->intervals.begin) : 0;
  std::vector<HoldingId> stores = phase != nullptr ? phase->stores : std::vector<HoldingId>();
  if (phase == nullptr) std::ranges::transform(cells_shown(flow, view), std::back_inserter(stores), &FlowCell::holding);
  for (const HoldingId id : stores) {
    const Holding& holding = flow.trace.holdings[id];
    if (is_followed(figure_data, holding) && holding.access == record::Access::write && holding.part == 0 &&
        figure_data.launch().arrays[holding.array].element.number.kind != NumberType::Kind::untyped)
      return ThreadResult{place_name(figure_data, holding),
                          brief_value(holding.bits, figure_data.launch().arrays[holding.array].element.number),
                          holding.made_of, first};
  }
  for (const FlowAssignment& set : std::views::reverse(flow.trace.assignments)) {
    const FlowValue& value = flow.trace.values[set.value];
    if (phase == nullptr || value.kind <= FlowValue::Kind::many || value.interval < first ||
        value.interval >= phase->intervals.end)
      continue;
    const Variable& variable = figure_data.trace.program->variable_at(set.variable);
    return ThreadResult{variable.name, brief_value(set.bits, variable.type), set.value, first};
  }
  return std::nullopt;
}

Spans sum_line(const Pen& pen, const FigureData& figure_data, const ThreadResult& result, std::size_t most_terms) {
  const BlockFlow& flow = flow_of(figure_data);
  Spans line = {{result.name + " = ", Font::mono, pen.theme.ink}};
  const std::vector<SumPart> parts = worked_sum(flow.trace, result.made_of, result.first_interval, most_terms);
  for (const auto& [text, holding] : parts.size() > 1 ? parts : std::vector<SumPart>()) {
    Colour colour = pen.theme.ink;
    if (holding) {
      const std::vector<HoldingId> sources = flow.sources_of(flow.trace.holdings[*holding].made_of);
      colour =
          pen.theme
              .hues[hue_of_array(flow, flow.trace.holdings[sources.size() == 1 ? sources.front() : *holding].array)]
              .strong;
    }
    line.push_back({text, Font::mono, colour});
  }
  line.push_back({(parts.size() > 1 ? " = " : "") + result.value, Font::mono, pen.theme.ink});
  return line;
}

std::string thread_sentence(const FigureData& figure_data, const View& view) {
  const BlockFlow& flow = flow_of(figure_data);
  const Launch& launch = figure_data.launch();
  std::vector<std::string> deeds;
  for (const FlowCell& cell : cells_shown(flow, view)) {
    const Holding& holding = flow.trace.holdings[cell.holding];
    if (!is_followed(figure_data, holding) || holding.part > 0 ||
        (!flow.phases.empty() && holding.interval < flow.phases[shown_step(flow, view) - 1].intervals.begin))
      continue;
    if (cell.source)
      deeds.push_back(fmt::format("loads {} into {}", place_name(figure_data, flow.trace.holdings[*cell.source]),
                                  place_name(figure_data, holding)));
    if (!cell.source)
      deeds.push_back((holding.access == record::Access::atomic ? "updates " : "writes ") +
                      place_name(figure_data, holding));
  }
  if (deeds.size() > 2) deeds = {fmt::format("{} and {} more", deeds.front(), deeds.size() - 1)};
  if (deeds.size() == 2 && deeds[0].starts_with("loads") && deeds[1].starts_with("loads"))
    deeds[1].erase(0, deeds[1].find(' ') + 1);
  std::string sentence = listed(deeds);
  if (!flow.phases.empty()) {
    const bool has_shared = flow.shared_reads > 0;
    const Count reads = distinct_elements(figure_data, flow.phases[shown_step(flow, view) - 1].used, has_shared);
    if (reads > 0)
      sentence +=
          (sentence.empty() ? "reads " : ", then reads ") + counted(reads, has_shared ? "shared cell" : "element");
  }
  return fmt::format("Thread {} {}.", position_text(launch.thread_idx(flow.trace.thread), launch.block.rank),
                     sentence.empty() ? "has no part in this phase" : sentence);
}

Spans traffic_line(const Pen& pen, const LaunchTraffic& traffic) {
  Spans line = {{counted(traffic.global_loads, "global load"), Font::sans_bold, pen.theme.ink},
                {" in the launch", Font::sans, pen.theme.muted}};
  if (traffic.flops == 0 || traffic.loaded_bytes == 0) return line;
  const double ratio = real(traffic.flops) / real(traffic.loaded_bytes);
  line.push_back({", and ", Font::sans, pen.theme.muted});
  line.push_back({fmt::format("{:.3g} operation{}", ratio, ratio == 1 ? "" : "s"), Font::sans_bold, pen.theme.ink});
  line.push_back({" for each byte", Font::sans, pen.theme.muted});
  return line;
}

}  // namespace

bool is_followed(const FigureData& figure_data, const Holding& holding) {
  return holding.thread == flow_of(figure_data).trace.thread % figure_data.launch().block_size();
}

Count shown_step(const BlockFlow& flow, const View& view) {
  // The second phase shows most: the tile has moved, and the sum has begun.
  return std::min(view.step > 0 ? view.step : flow.phases.empty() ? flow.steps() : 2, flow.steps());
}

std::size_t shown_round(const BlockFlow& flow, const View& view) {
  const Count inputs = std::ranges::count(flow.rounds, true, &Round::is_input);
  return std::min<Count>(inputs + shown_step(flow, view), std::ssize(flow.rounds)) - 1;
}

Count output_hue(const BlockFlow& flow) { return flow.has_halo() ? 1 : halo_hue; }

Count input_hue(const BlockFlow& flow, std::size_t array) {
  const std::size_t place = flow.place_of(array);
  return flow.arrays[place].use != FlowArray::Use::input || place % 2 == 0 ? 0 : flow.has_halo() ? 3 : 1;
}

Count hue_of_array(const BlockFlow& flow, std::size_t array) {
  return flow.arrays[flow.place_of(array)].use == FlowArray::Use::input ? input_hue(flow, array) : output_hue(flow);
}

CellCode code_of_cell(const BlockFlow& flow, const FlowCell& cell) {
  switch (cell.role) {
    case CellRole::halo: return cell::hue(halo_hue);
    case CellRole::ghost: return cell::filtered;
    case CellRole::illegal: return cell::illegal;
    case CellRole::loaded:
    case CellRole::computed: break;
  }
  return cell::hue(cell.source ? input_hue(flow, flow.trace.holdings[*cell.source].array) : output_hue(flow));
}

std::string label_of_cell(const ViewContext& context, const Holding& holding) {
  const Launch& launch = context.figure_data.launch();
  const Array& array = launch.arrays[holding.array];
  if (context.view.element_labels == ElementLabels::thread)
    return holding.is_written() ? compact(launch.thread_idx(holding.thread), launch.block.rank) : "";
  return array.element.is_one_number()
             ? array.letter_of(holding.bits).value_or(brief_value(holding.bits, array.element.number))
             : "";
}

Headline tiles_headline(const FigureData& figure_data, const View& view) {
  const BlockFlow& flow = flow_of(figure_data);
  Headline headline{
      halo_title(figure_data, view)
          .value_or(flow.phases.empty() ? round_title(figure_data, view) : phase_title(figure_data, view))};
  const std::string block = capitalised(block_name(figure_data.launch(), block_of_flow(figure_data)));
  headline.detail = launch_arithmetic(figure_data.launch()) + ".";
  if (flow.trace.whole && flow.shared_reads > 0)
    headline.detail += fmt::format(" {} makes {} from global memory, and {} from shared.", block,
                                   counted(flow.global_reads, "read"), grouped(flow.shared_reads));
  if (!figure_data.launch().has_shared_memory()) headline.detail += " The kernel has no shared memory.";
  return headline;
}

std::map<int, LineNote> tiles_notes(const FigureData& figure_data, const View& view, Count /*thread*/) {
  const BlockFlow& flow = flow_of(figure_data);
  const std::span cells = cells_shown(flow, view);
  std::map<int, LineNote> notes;
  if (flow.phases.empty() && cells.empty()) return notes;
  const Holding* first = flow.phases.empty() ? &flow.trace.holdings[cells.front().holding] : nullptr;
  const int interval = first != nullptr ? first->interval : flow.phases[shown_step(flow, view) - 1].filled_in;
  for (const FlowAssignment& set : flow.trace.assignments) {
    if (set.interval > interval) break;
    const Variable& variable = figure_data.trace.program->variable_at(set.variable);
    const std::string value = value_text(set.bits, variable.type);
    notes[variable.last_line] = {{fmt::format("{} = {}", variable.name, value), value}};
  }
  if (first != nullptr) notes.emplace(first->line, LineNote{{""}}).first->second.decisive = true;
  if (first == nullptr && std::cmp_less(interval, flow.trace.barrier_lines.size()))
    notes[flow.trace.barrier_lines[interval]] = {{"the block is here", "here"}, Tone::thread, true};
  return notes;
}

Legend tiles_legend(const Pen& pen, const FigureData& figure_data, const View& /*view*/) {
  const BlockFlow& flow = flow_of(figure_data);
  std::set<CellRole> roles;
  const auto add = [&](const std::vector<FlowCell>& cells) {
    for (const FlowCell& cell : cells) roles.insert(cell.role);
  };
  for (const Phase& phase : flow.phases) add(phase.cells);
  for (const Round& round : flow.rounds) {
    add(round.cells);
    add(round.cleared);
  }
  Legend legend = {{{cell::hue(0)}, "loaded"}};
  if (flow.arrays.size() > 1 && flow.arrays[1].use == FlowArray::Use::input)
    legend.front().samples.push_back(cell::hue(input_hue(flow, flow.arrays[1].array)));
  if (flow.has_halo()) legend.push_back({{cell::hue(halo_hue)}, "halo: from a neighbour's part"});
  if (roles.contains(CellRole::ghost)) legend.push_back({{cell::filtered}, "ghost: filled in, not loaded"});
  if (roles.contains(CellRole::illegal)) legend.push_back({{cell::illegal}, "loaded from outside the array"});
  legend.push_back({{cell::hue(output_hue(flow))}, "computed"});
  if (flow.rounds.size() > 2) legend.push_back({{inactive_cell}, "unchanged"});
  // In a picture of images, only the marks that stand for no pixel need a word.
  if (!figure_data.planes->images.empty() && !figure_data.launch().has_shared_memory() && !flow.phases.empty())
    return mapping_legend(pen, figure_data, figure_data.planes->threads.kinds() & (cell::filtered | cell::illegal));
  return legend;
}

bool has_tile_words(const ViewContext& context) {
  return context.medium != Medium::thumbnail && context.view.panels.formula.value_or(true);
}

double tile_words_height(double width) { return width < narrow_width ? 150 : 92; }

double draw_tile_words(const ViewContext& context, Pen& pen, Box box) {
  const double top = box.top;
  const bool is_narrow = box.width() < narrow_width;
  // A printed page has a higher limit than a slide, and is read from nearer.
  const double size = pen.smallest_text > 10 ? 14 : 19;
  const FigureData& figure_data = context.figure_data;
  box.top += pen.paragraph({{thread_sentence(figure_data, context.view), Font::sans_bold, pen.theme.ink}}, box,
                           size - 1, is_narrow ? 3 : 1) +
             6;
  if (const std::optional<ThreadResult> result = result_of_thread(figure_data, context.view)) {
    std::size_t terms = 10;
    while (terms > 2 &&
           pen.width(sum_line(pen, figure_data, *result, terms), size) > box.width() * (is_narrow ? 1.7 : 1))
      --terms;
    box.top += pen.paragraph(sum_line(pen, figure_data, *result, terms), box, size, is_narrow ? 2 : 1) + 6;
  }
  if (const std::optional<LaunchTraffic>& traffic = figure_data.report.traffic)
    box.top += pen.paragraph(traffic_line(pen, *traffic), box, size - 2 + (size < 16 ? 1 : 0), is_narrow ? 2 : 1);
  return box.top - top;
}

}  // namespace gridscope
