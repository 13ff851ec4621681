#include "app/figure/views.hpp"

#include "app/figure/asked_number.hpp"
#include "app/figure/pages/comparison.hpp"
#include "app/figure/stages.hpp"

namespace gridscope {
namespace {

constexpr double headline_height = 96;

/// The headline keeps its height whatever it says, so that nothing below it moves during a drag.
void draw_headline(Pen& pen, const Headline& headline, Box box) {
  const Spans title = pen.spans(headline.title, Font::sans_bold);
  const double one_line = pen.size_to_fit(title, 27, box.width() - 1);
  box.top +=
      one_line >= 20 ? std::max(pen.paragraph(title, box, one_line, 1), 33.0) + 4 : pen.paragraph(title, box, 20, 2);
  pen.paragraph({{headline.detail, Font::sans, pen.theme.muted}}, box, one_line >= 20 ? 15.5 : 14, 2);
}

/// Returns null if the view cannot be drawn yet.
const ViewType* drawable_type(const FigureData& figure_data, const View& view) {
  return is_drawable(figure_data, view) ? &view_type(view.kind) : nullptr;
}

bool has_room(const ViewType& type, const FigureData& figure_data, const Box& box) {
  const Point smallest = type.smallest_box(figure_data);
  return box.width() >= smallest.x && box.height() >= smallest.y;
}

std::optional<AnalysisRequest> needed_analysis(const FigureData& figure_data, const View& view) {
  const ViewType& type = view_type(view.kind);
  return type.need != nullptr ? type.need(figure_data, view) : std::nullopt;
}

Headline usual_headline(const FigureData& figure_data, const FigureData* pinned, const View& view) {
  const ViewType& type = view_type(view.kind);
  if (pinned != nullptr && view.shows(Stage::arrows)) return compare(*pinned, figure_data, view.kind);
  if (!is_drawable(figure_data, view)) return {{{std::string(type.question)}}};
  Headline headline = type.headline(figure_data, view);
  const Findings& findings = figure_data.report.findings;
  if (type.explains != Explains::accesses && !findings.empty() && findings.front().severity == Severity::error)
    headline.detail += fmt::format(" The launch has an error ({}), which the mapping shows.", findings.front().kind);
  return headline;
}

}  // namespace

const ViewType& view_type(ViewKind kind) {
  static constexpr std::array<const ViewType*, view_names.size()> types = {
      &mapping_view, &warps_view, &memory_view, &sms_view, &steps_view, &shapes_view, &tiles_view, &results_view};
  return *types[static_cast<std::size_t>(kind)];
}

void advance_by_steps(const FigureData& figure_data, View& view, int direction) {
  const auto [at, count] = view_type(view.kind).place(figure_data, view);
  view.step = view.step == 0 && at == count && direction > 0 ? 1 : std::clamp(at + direction, Count{1}, count);
}

std::optional<AnalysisRequest> missing_analysis(const FigureData& figure_data, const View& view) {
  const std::optional<AnalysisRequest> need = needed_analysis(figure_data, view);
  return need == figure_data.analyses.failed ? std::nullopt : need;
}

bool is_drawable(const FigureData& figure_data, const View& view) {
  const std::optional<AnalysisRequest> need = needed_analysis(figure_data, view);
  if (!need) return true;
  const ViewAnalyses& analyses = figure_data.analyses;
  if (need->kind == AnalysisRequest::Kind::shapes) return analyses.shapes && analyses.shapes->choice == need->card;
  if (need == analyses.failed) return false;
  if (need->kind == AnalysisRequest::Kind::flow) return analyses.flow != nullptr;
  if (need->kind == AnalysisRequest::Kind::results) return analyses.results != nullptr;
  if (need->kind == AnalysisRequest::Kind::schedule) return analyses.schedule != nullptr;
  return need->kind == AnalysisRequest::Kind::step_trace && analyses.history &&
         analyses.history->step_trace.request.warp.has_value() == need->step_trace.warp.has_value();
}

std::optional<Count> selected_thread(const FigureData& figure_data, const View& view) {
  if (!view.selected) return std::nullopt;
  const Item& item = *view.selected;
  if (item.kind == Item::Kind::thread)
    return item.number < figure_data.launch().threads() ? std::optional(item.number) : std::nullopt;
  return figure_data.location_of(item) ? focus_on(figure_data, item).thread : std::nullopt;
}

Count subject_of(const FigureData& figure_data, const View& view) {
  if (const std::optional<Count> thread = selected_thread(figure_data, view)) return *thread;
  return view_type(view.kind).example(figure_data, view);
}

Focus focus_in(const FigureData& figure_data, const View& view, const std::optional<Item>& pointed) {
  if (view_type(view.kind).explains == Explains::accesses) return focus_on(figure_data, pointed);
  View at = view;
  at.selected = pointed;
  return {subject_of(figure_data, at)};
}

Explanation explanation_in(const FigureData& figure_data, const View& view, const Focus& focus) {
  Explanation explanation = staged(explanation_of(figure_data, focus), view);
  if (const ViewType* type = drawable_type(figure_data, view); type != nullptr && type->notes != nullptr)
    explanation.notes = type->notes(figure_data, view, focus.thread.value_or(0));
  hide_asked(explanation, view);
  return explanation;
}

Headline view_headline(const FigureData& figure_data, const FigureData* pinned, const View& view) {
  Headline headline = usual_headline(figure_data, pinned, view);
  hide_asked(headline, view);
  if (view.headline.empty()) return headline;
  // The lecturer's words must not hide that the launch has gone wrong.
  if (view_type(view.kind).explains == Explains::accesses && view.shows(Stage::arrows) &&
      has_mistake(figure_data.report.findings))
    headline.detail = fmt::format("{}. {}", text_of(headline.title), headline.detail);
  headline.title = {{view.headline}};
  return headline;
}

Legend view_legend(const Pen& pen, const FigureData& figure_data, const FigureData* pinned, const View& view) {
  if (const auto of_pair = view_type(view.kind).comparison.legend; of_pair != nullptr && pinned != nullptr)
    return of_pair(pen, figure_data, *pinned, view);
  Legend legend;
  const auto add = [&](const FigureData& of, const View& as) {
    const ViewType* type = drawable_type(of, as);
    for (LegendEntry& entry : type != nullptr ? type->legend(pen, of, as) : Legend()) {
      if (std::ranges::count(legend, entry.text, &LegendEntry::text) == 0) legend.push_back(std::move(entry));
    }
  };
  const PairedViews views = paired_views(figure_data, pinned, view);
  add(figure_data, views.current);
  if (pinned != nullptr) add(*pinned, views.pinned);
  return legend;
}

double view_height(const FigureData& figure_data, const View& view, double width) {
  constexpr double message_height = 100;
  const ViewType* type = drawable_type(figure_data, view);
  return type != nullptr ? std::max(type->height(figure_data, view, width), type->smallest_box(figure_data).y)
                         : message_height;
}

void draw_view(ViewContext& context, const Box& box) {
  const ViewType* type = drawable_type(context.figure_data, context.view);
  if (type != nullptr && has_room(*type, context.figure_data, box)) return type->draw(context, box);
  const std::string& words = type != nullptr ? "There is no room for the picture."
                             : missing_analysis(context.figure_data, context.view)
                                 ? "Working it out…"
                                 : context.figure_data.analyses.failure;
  context.pen.paragraph({{words, Font::sans, context.pen.theme.muted}}, box, text_size::heading, 4);
}

void draw_body(ViewContext& context, const FigureData* pinned, const Box& box) {
  const std::size_t start = context.layout.figure.size();
  pinned != nullptr ? draw_comparison(context, *pinned, box) : draw_view(context, box);
  hide_asked(std::span(context.layout.figure).subspan(start), context.view, context.pen.theme);
}

Layout lay_out_view(const FigureData& figure_data, const View& view, const Box& box, const Fonts& fonts,
                    const Theme& theme, const FigureData* pinned) {
  Layout layout;
  ViewContext context{figure_data, view, layout, Pen(layout.figure, fonts, theme)};
  Box body = box;
  draw_headline(context.pen, view_headline(figure_data, pinned, view), body.cut_top(headline_height));
  const bool has_legend = view.panels.legend.value_or(true);
  const Box legend = body.cut_bottom(has_legend ? legend_height(box.width()) : 0);
  body.bottom -= 8;
  // Without room for the picture there is nothing for a legend to explain.
  if (has_legend && has_room(view_type(view.kind), figure_data, body))
    draw_legend(context.pen, view_legend(context.pen, figure_data, pinned, view), legend);
  draw_body(context, pinned, body);
  return layout;
}

}  // namespace gridscope
