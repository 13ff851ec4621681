// The results view sets what an attempt at an exercise got beside what is expected.
#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/results/result_sheets.hpp"

namespace gridscope {
namespace {

constexpr double origins_text = 15.5;

std::optional<Item> chosen_element(const View& view) {
  return view.selected && view.selected->kind == Item::Kind::element ? view.selected : std::nullopt;
}

/// `array_of` gives the attempt's own array for a position in the origin's launch.
std::string reads_text(const Origin& origin, const std::function<const Array&(std::size_t)>& array_of) {
  constexpr std::size_t most_listed = 6;
  if (origin.reads.empty())
    return origin.has_more_reads ? "from many elements, through shared memory" : "from no input";
  std::vector<std::string> parts;
  std::map<std::size_t, std::vector<Origin::Read>> by_array;
  for (const Origin::Read& read : origin.reads) by_array[read.array].push_back(read);
  for (const auto& [position, reads] : by_array) {
    const Array& array = array_of(position);
    if (origin.reads.size() > most_listed && reads.size() > 1) {
      parts.push_back(fmt::format("{} of {} ({} to {})", counted(std::ssize(reads), "element"), array.name,
                                  element_name(array, reads.front().element),
                                  element_name(array, reads.back().element)));
      continue;
    }
    for (const Origin::Read& read : reads) {
      const std::string name = element_name(array, read.element);
      parts.push_back(!array.holds(read.element) ? fmt::format("{} (outside {})", name, array.name)
                      : array.unset.contains(read.element * array.element.bytes)
                          ? name + " (never set)"
                          : fmt::format("{} = {}", name, value_text(read.bits, array.element.number)));
    }
  }
  if (origin.has_more_reads) parts.emplace_back("more");
  return "from " + listed(parts);
}

std::array<Spans, 2> origin_sentences(const Pen& pen, const FigureData& figure_data) {
  const ResultCheck& check = *figure_data.analyses.results;
  const Trace& reference = check.comparison.reference;
  const ComparedArray& pair = check.comparison.arrays[check.pair];
  const Launch& launch = figure_data.launch();
  const std::string name = element_name(launch.arrays[pair.own], check.element);
  const auto own_array = [&](std::size_t position) -> const Array& { return launch.arrays[position]; };
  const auto given_array = [&](std::size_t position) -> const Array& {
    const auto found = std::ranges::find(check.comparison.arrays, position, &ComparedArray::given);
    return found != check.comparison.arrays.end() ? launch.arrays[found->own] : reference.launch->arrays[position];
  };
  const std::string got = result_text(figure_data.trace, pair.own, check.element, reference, pair.given);
  const std::string expected = result_text(reference, pair.given, check.element, figure_data.trace, pair.own);
  const std::string thread = thread_name(launch, check.own.thread.value_or(0));
  const std::string own_reads = reads_text(check.own, own_array);
  const std::string own =
      !check.own.thread ? fmt::format("No thread writes {}.", name)
      : check.own.has_other_writers
          ? fmt::format("Several threads make {} = {}. The part of {} comes {}.", name, got, thread, own_reads)
          : fmt::format("{} writes {} = {}, {}.", capitalised(thread), name, got, own_reads);
  const std::string given =
      !check.expected.thread ? fmt::format("The reference leaves {} as it is.", name)
      : check.expected.has_other_writers
          ? fmt::format("Several threads of the reference make {} = {}.", name, expected)
          : fmt::format("The reference writes {} = {}, {}.", name, expected, reads_text(check.expected, given_array));
  const Colour colour = pair.wrong.contains(check.element) ? pen.theme.illegal.strong : pen.theme.ink;
  return {{{{"Got: ", Font::sans_bold, colour}, {own, Font::sans, pen.theme.ink}},
           {{"Expected: ", Font::sans_bold, pen.theme.ink}, {given, Font::sans, pen.theme.ink}}}};
}

/// This is the most that the two sentences take.
double origins_height(double width) { return (width < narrow_width ? 10 : 4) * origins_text * 1.3 + part_gap; }

void draw_results(ViewContext& context, Box box) {
  if (context.medium == Medium::thumbnail) return void(draw_result_sheets(context, box));
  Box sheets = box;
  sheets.bottom -= origins_height(box.width());
  box.top = draw_result_sheets(context, sheets) + part_gap / 2;
  for (const Spans& sentence : origin_sentences(context.pen, context.figure_data))
    box.top += context.pen.paragraph(sentence, box, origins_text, box.width() < narrow_width ? 5 : 2) + 3;
}

Headline headline_of_results(const FigureData& figure_data, const View& /*view*/) {
  const ResultComparison& comparison = figure_data.analyses.results->comparison;
  Headline headline = results_headline(figure_data.trace, comparison);
  const Findings& findings = figure_data.report.findings;
  if (comparison.first_wrong() == nullptr && !findings.empty() && findings.front().severity == Severity::error)
    headline.title = {{"The values are right, but "}, {findings.front().first_sentence(), Tone::illegal}};
  headline.detail = launch_arithmetic(figure_data.launch()) + ".";
  return headline;
}

/// Goes on to the next wrong element, or to the next of all if none is wrong.
void advance_in_results(const FigureData& figure_data, View& view, int direction) {
  const ResultCheck& check = *figure_data.analyses.results;
  const ComparedArray& pair = check.comparison.arrays[check.pair];
  const Count count = figure_data.launch().arrays[pair.own].elements();
  Count element = check.element;
  for (bool goes_on = true; goes_on; goes_on = !pair.wrong.empty() && !pair.wrong.contains(element))
    element = (element + count + direction) % count;
  view.selected = figure_data.item_of(0, {pair.own, element});
}

}  // namespace

constexpr ViewType results_view = {
    .title = "Results",
    .question = "Does the kernel get what is expected?",
    .alt_text = [](const FigureData&, const FigureData*, const View&) -> std::string {
      return "The inputs, with what one result was made of. The results stand beside the expected ones, and the wrong "
             "ones are crossed.";
    },
    .need = [](const FigureData& figure_data, const View& view) -> std::optional<AnalysisRequest> {
      const ViewAnalyses& analyses = figure_data.analyses;
      if (analyses.results && analyses.checked_element == chosen_element(view)) return std::nullopt;
      return AnalysisRequest{.kind = AnalysisRequest::Kind::results, .element = chosen_element(view)};
    },
    .example =
        [](const FigureData& figure_data, const View&) {
          const auto& check = figure_data.analyses.results;
          return (check ? check->own.thread : std::nullopt).value_or(figure_data.report.example);
        },
    .headline = headline_of_results,
    .draw = draw_results,
    .legend = result_sheets_legend,
    .height = [](const FigureData& figure_data, const View&,
                 double width) { return result_sheets_height(figure_data, width) + origins_height(width); },
    .advance = advance_in_results,
    .step_name = "element"};

}  // namespace gridscope
