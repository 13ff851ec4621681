#include "app/figure/stages.hpp"

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"

namespace gridscope {

CellCode staged(CellCode code, Item::Kind kind, const View& view) {
  if (kind == Item::Kind::thread)
    return view.shows(Stage::check) ? code : view.shows(Stage::blocks) ? code & cell::any_hue : 0;
  if (view.shows(Stage::arrows)) return code;
  return (code & (cell::any_hue | cell::unwritten | cell::unset)) != 0 ? cell::any_hue : 0;
}

std::vector<CellCode> staged(std::vector<CellCode> codes, Item::Kind kind, const View& view) {
  if (view.shows(Stage::arrows)) return codes;
  for (CellCode& code : codes) code = staged(code, kind, view);
  return codes;
}

Explanation staged(Explanation explanation, const View& view) {
  if (view.shows(Stage::arrows)) return explanation;
  if (view.question == Question::filtered || !view.shows(Stage::threads)) return {};
  if (view.question == Question::none && !view.selected && !view.shows(Stage::check)) return {};
  return {explanation.title, view.shows(Stage::indices) ? explanation.formulas : std::vector<Formula>()};
}

Focus staged(Focus focus, FocusOn on, const View& view) {
  if (view.shows(Stage::arrows)) return focus;
  const bool ringed = view.shows(Stage::check) || view.question == Question::element ||
                      (on == FocusOn::choice && view.shows(Stage::threads));
  return {ringed ? focus.thread : std::nullopt};
}

CellCode kinds_shown(const FigureData& figure_data, const FigureData* pinned, const View& view) {
  // A race or an unset value may be in shared memory, which the planes do not hold.
  const CellCode raced = has(figure_data.report.findings, FindingKind::race) ? cell::several : 0;
  const CellCode unset = has(figure_data.report.findings, FindingKind::uninitialized_read) ? cell::unset : 0;
  const CellCode all = raced | unset | figure_data.planes->kinds | (pinned != nullptr ? pinned->planes->kinds : 0);
  return view.shows(Stage::arrows)  ? all
         : view.shows(Stage::check) ? all & ~(cell::several | cell::unset | cell::unwritten | cell::read_only)
                                    : 0;
}

Headline staged_headline(const FigureData& figure_data, const View& view) {
  const Launch& launch = figure_data.launch();
  const std::string elements = counted(launch.data.size.volume(), "element");
  const std::string arithmetic = fmt::format("{} for {}.", launch_arithmetic(launch), elements);
  if (view.question == Question::filtered)
    return {{{"How many threads are "}, {"filtered", Tone::filtered}, {"?"}}, arithmetic};
  if (view.question == Question::element) {
    const Count thread = focus_on(figure_data, view.selected).thread.value_or(0);
    return {{{"Which element does "}, {thread_name(launch, thread), Tone::thread}, {" get?"}}, arithmetic};
  }
  const auto shape = [](const Shape& of, std::string_view noun) {
    return of.rank == 1 ? counted(of.size.x, noun) : fmt::format("{} {}s", product_text(of.size, of.rank), noun);
  };
  const Count outside = figure_data.report.counts.threads(is_out_of_bounds).count;
  switch (view.stage) {
    case Stage::data: return {{{"The data: " + shape(launch.data, "element")}}};
    case Stage::blocks:
      return {{{"A grid of "}, {shape(launch.grid, "block"), Tone::block}}, fmt::format("For {}.", elements)};
    case Stage::threads: return {{{"In each block, "}, {shape(launch.block, "thread"), Tone::thread}}, arithmetic};
    case Stage::indices: return {{{"Each thread works out its own index"}}, arithmetic};
    case Stage::check:
      return {{{outside == 0 ? "No thread" : counted(outside, "thread"), Tone::filtered},
               {outside > 1 ? " are out of bounds" : " is out of bounds"}},
              arithmetic};
    case Stage::arrows: break;
  }
  return figure_data.report.headline;
}

}  // namespace gridscope
