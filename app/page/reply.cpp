#include "app/page/reply.hpp"

#include <fmt/ranges.h>
#include "app/base/words.hpp"
#include "app/figure/parts/inspector.hpp"
#include "app/figure/parts/listing.hpp"
#include "app/figure/stages.hpp"
#include "app/launch/assumptions.hpp"

namespace gridscope::page {
namespace {

std::string colour_text(const Colour& colour) { return fmt::format("#{:06x}", colour.rgb); }

Json words_of(const Spans& spans) {
  Json words = Json::array();
  for (const Span& span : spans) {
    const bool is_bold = span.font == Font::sans_bold || span.font == Font::mono_bold;
    words.push_back({{"text", span.text}, {"colour", colour_text(span.colour)}, {"isBold", is_bold}});
  }
  return words;
}

Json counts_of(const FigureData& figure_data) {
  const Launch& launch = figure_data.launch();
  const Counts& counts = figure_data.report.counts;
  Json rows = Json::array();
  const auto add = [&](const char* name, const char* label, Count value) {
    rows.push_back({{"name", name}, {"label", label}, {"value", value}});
  };
  add("threads.launched", "Threads launched", launch.threads());
  add("threads.active", "Active", counts.threads(is_active).count);
  add("threads.filtered", "Filtered", counts.threads(is_filtered).count);
  add("threads.illegal_access", "With an illegal access", counts.threads(is_illegal).count);
  if (!launch.index.empty()) add("threads.out_of_bounds", "Out of bounds", counts.threads(is_out_of_bounds).count);
  add("warps.launched", "Warps launched", launch.warps());
  add("warps.divergent", "Divergent", counts.divergent_warps);
  add("warps.idle", "Idle", counts.idle_warps);
  return rows;
}

Json findings_of(const Findings& findings) {
  Json all = Json::array();
  for (const Finding& finding : findings) {
    all.push_back({{"kind", name_of(finding.kind)},
                   {"severity", name_of(finding.severity)},
                   {"line", finding.line},
                   {"message", finding.message},
                   {"example", finding.example},
                   {"cause", finding.cause}});
  }
  return all;
}

std::string caveat_of(const Plan& plan) {
  std::string caveat;
  if (plan.program->syntax->outline.has_main)
    caveat = "Only the kernel runs here. gridscope itself also runs main, and checks its calls and copies. ";
  const std::vector<std::string> guesses = plan.is_assumed() ? guess_phrases(plan) : std::vector<std::string>();
  if (!guesses.empty()) caveat += fmt::format("gridscope assumed: {}.", fmt::join(guesses, "; "));
  return caveat;
}

Json notes_of(const std::map<int, LineNote>& notes, const Theme& theme) {
  Json all = Json::array();
  for (const auto& [line, note] : notes) {
    if (note.texts.empty()) continue;
    all.push_back({{"line", line},
                   {"text", note.texts.front()},
                   {"colour", colour_text(theme.of(note.tone))},
                   {"isDecisive", note.decisive}});
  }
  return all;
}

}  // namespace

Json picture_of(const Picture& picture, const Plan& plan, const View& view, const Fonts& fonts) {
  const FigureData& figure_data = picture.figure_data;
  Figure scratch;
  const Pen pen(scratch, fonts, picture.theme);
  const Headline headline = view_headline(figure_data, picture.pinned_data(), view);
  // A question's answer would be among the counts and the findings.
  const bool tells_all = view.shows(Stage::arrows) && view.question == Question::none;
  const bool is_described = tells_all && is_drawable(figure_data, view);
  return {{"title", words_of(pen.spans(headline.title, Font::sans))},
          {"detail", headline.detail},
          {"shapes", shapes_of(picture.layout().figure, fonts, picture.theme)},
          {"width", picture.size().x},
          {"height", picture.size().y},
          {"description", is_described ? view_type(view.kind).alt_text(figure_data, picture.pinned_data(), view)
                                       : text_of(headline.title)},
          {"counts", tells_all ? counts_of(figure_data) : Json::array()},
          {"caveat", caveat_of(plan)},
          {"findings", tells_all ? findings_of(figure_data.report.findings) : Json::array()}};
}

Json focus_of(const Picture& picture, const View& view, const std::optional<Item>& hovered, const Fonts& fonts) {
  const std::optional<Item> pointed = hovered ? hovered : view.selected;
  const Focus focus = focus_in(picture.figure_data, picture.shown_view(), pointed);
  Figure rings;
  Pen pen(rings, fonts, picture.theme);
  draw_focus(pen, picture.layout(), staged(focus, pointed ? FocusOn::choice : FocusOn::example, view),
             hovered && hovered != view.selected ? pen.theme.accent : pen.theme.ink);
  Explanation explanation = explanation_in(picture.figure_data, picture.shown_view(), focus);
  if (view_type(view.kind).explains != Explains::accesses || !view.panels.formula.value_or(true))
    explanation = {.notes = explanation.notes};
  Json formulas = Json::array();
  for (const Spans& line : formula_lines(pen, explanation.formulas, FormulaForm::full))
    formulas.push_back(words_of(line));
  return {{"title", explanation.title},
          {"formulas", std::move(formulas)},
          {"verdict", words_of(pen.spans(explanation.verdict, Font::sans))},
          {"notes", notes_of(explanation.notes, pen.theme)},
          {"shapes", shapes_of(rings, fonts, pen.theme)}};
}

Json source_of(const Slide& slide, const Plan* plan, const Theme& theme) {
  const Scene& scene = slide.scene;
  Json ptx = Json::array();
  for (const PtxLine& line :
       plan != nullptr && slide.view.ptx ? std::span(plan->program->listing) : std::span<const PtxLine>())
    ptx.push_back({{"text", line.text}, {"line", line.source_line}});
  const Listing listing = plan != nullptr ? listing_of(*plan) : Listing{scene.source};
  Json lines = Json::array();
  for (const Spans& line : highlighted(listing.text, theme)) lines.push_back(words_of(line));
  if (listing.text.ends_with('\n')) lines.erase(lines.size() - 1);
  return {{"lines", std::move(lines)},
          {"notes", notes_of(listing.notes, theme)},
          {"ptx", ptx},
          {"kernelLines", lines_of(plan != nullptr ? plan->program->source : scene.source).size()},
          {"firstOwnLine", listing.own_lines.empty() ? 1 : *listing.own_lines.begin()}};
}

}  // namespace gridscope::page
