#include "app/figure/pages/page.hpp"

#include "app/base/words.hpp"
#include "app/figure/pages/comparison.hpp"
#include "app/figure/pages/flow.hpp"
#include "app/figure/parts/inspector.hpp"
#include "app/figure/parts/legend.hpp"
#include "app/figure/parts/listing.hpp"
#include "app/figure/stages.hpp"
#include "app/figure/views.hpp"

namespace gridscope {
namespace {

/// The widths are in points: a slide of 13⅓ inches, 16 cm of text, and a column of 8.5 cm.
constexpr std::array<double, 3> preset_widths = {960, 454, 241};
/// At this scale the usual label of 13 units is 8⅔ points.
constexpr double print_points_per_unit = 2.0 / 3;
constexpr double slide_units = 1080;
constexpr double gap = 12;
constexpr double source_width = 380;

std::string caption_of(const FigureData& figure_data, const Headline& headline) {
  const std::string title = text_of(headline.title);
  return std::string(trimmed(fmt::format("The launch of {}: {}{} {}", figure_data.trace.program->name, title,
                                         title.ends_with('?') ? "" : ".", headline.detail)));
}

FigureStyle style_of(const Document& document) {
  FigureStyle style = document.figure;
  const Panels& panels = document.view.panels;
  style.source = panels.source.value_or(style.source);
  style.formula =
      panels.formula.value_or(style.formula) && view_type(document.view.kind).explains == Explains::accesses;
  style.legend = panels.legend.value_or(style.legend);
  return style;
}

class PageComposer {
 public:
  PageComposer(const FigureData& figure_data, const FigureData* pinned, Listing listing, const Document& document,
               const Fonts& fonts)
      : style_(style_of(document)),
        type_(view_type(document.view.kind)),
        note_(document.note),
        pinned_(pinned),
        fonts_(fonts),
        view_(document.view),
        listing_(std::move(listing)),
        context_{figure_data, view_, layout_, Pen(layout_.figure, fonts, theme_named(style_.theme)), Medium::page},
        focus_(focus_in(figure_data, paired_views(figure_data, pinned, view_).current, view_.selected)),
        explanation_(explanation_in(figure_data, view_, focus_)) {
    if (!style_.zoomed) view_.cameras = {};
    view_.held.reset();
    if (style_.selection || style_.formula || type_.explains != Explains::accesses)
      listing_.notes.insert(explanation_.notes.begin(), explanation_.notes.end());
  }

  Page compose() && {
    const bool slide = style_.preset == Preset::slide;
    const double points = style_.width > 0 ? style_.width : preset_widths[static_cast<std::size_t>(style_.preset)];
    // A small slide shows fewer things, and its text keeps its size.
    Page page{.points_per_unit = slide ? std::max(points / slide_units, print_points_per_unit) : print_points_per_unit};
    page.size.x = points / page.points_per_unit;
    context_.pen.smallest_text = smallest_points / page.points_per_unit;
    context_.row_label_width = row_label_width_on(page.size.x);
    page.size.y = slide && page.size.x >= 900 ? fill_slide(page.size.x) : flow_down(page.size.x);
    page.figure = std::move(layout_.figure);
    page.wanted_blocks = std::move(layout_.wanted_blocks);
    if (focus_.thread) page.wanted_blocks.push_back(context_.figure_data.launch().block_of(*focus_.thread));
    page.pinned_blocks = std::move(layout_.pinned_blocks);
    page.caption = caption_of(context_.figure_data, view_headline(context_.figure_data, pinned_, view_));
    page.alt_text = fmt::format("{} {}", type_.alt_text(context_.figure_data, pinned_, view_), page.caption);
    return page;
  }

 private:
  void headline(Box& box, double size) {
    if (!style_.headline) return;
    Pen& pen = context_.pen;
    const Headline words = view_headline(context_.figure_data, pinned_, view_);
    const Spans title = pen.spans(words.title, Font::sans_bold);
    box.top += pen.paragraph(title, box, std::max(pen.size_to_fit(title, size, box.width() - 1), size * 0.8), 9) + 3;
    box.top += pen.paragraph({{words.detail, Font::sans, pen.theme.muted}}, box, std::max(13.0, size * 0.55), 9) + gap;
  }

  void body(const Box& box) {
    view_.held = arrangement_on(box.width(), context_.figure_data);
    draw_body(context_, pinned_, box);
    const FocusOn on = view_.selected ? FocusOn::choice : FocusOn::example;
    if (style_.selection) draw_focus(context_.pen, layout_, staged(focus_, on, view_), context_.pen.theme.ink);
  }

  /// Returns the height that `draw(pen)` takes, without drawing anything.
  double measured(const auto& draw) const {
    Figure scratch;
    Pen pen(scratch, fonts_, context_.pen.theme);
    pen.smallest_text = context_.pen.smallest_text;
    return draw(pen);
  }

  double note(Pen& pen, const Box& box, double size) const {
    const Spans words = {{note_, Font::sans, pen.theme.ink}};
    return note_.empty() ? 0 : pen.paragraph(words, box, size, style_.preset == Preset::slide ? 3 : 99);
  }

  double legend(Pen& pen, const View& view, const Box& box) const {
    return draw_legend(pen, view_legend(pen, context_.figure_data, pinned_, view), box);
  }

  double legend_height_in(const Box& box) const {
    // Room is kept for the entries of the last stage.
    View whole = view_;
    whole.stage = Stage::arrows;
    whole.question = Question::none;
    return measured([&](Pen& pen) { return legend(pen, whole, box); });
  }

  /// Returns the page's height, as `flow_down` does.
  double fill_slide(double width) {
    const double height = width * 9 / 16;
    Box box = Box{0, 0, width, height}.grown(-24);
    headline(box, 28);
    note(context_.pen, box.cut_bottom(measured([&](Pen& pen) { return note(pen, box, 18); })), 18);
    box.bottom -= note_.empty() ? 0 : gap / 2;
    if (style_.formula && pinned_ == nullptr) {
      // Room is kept for the whole explanation, so that nothing moves from one slide of a build-up to the next.
      const double needed =
          measured([&](Pen& pen) { return draw_explanation(pen, explanation_of(context_.figure_data, focus_), box); });
      draw_explanation(context_.pen, explanation_, box.cut_bottom(needed));
      box.bottom -= gap / 2;
    }
    if (style_.source) {
      draw_listing(context_.pen, listing_, box.cut_left(source_width));
      box.left += 2 * gap;
    }
    if (style_.legend) legend(context_.pen, view_, box.cut_bottom(legend_height_in(box) + gap / 2));
    body(box);
    return height;
  }

  double flow_down(double width) {
    constexpr double margin = 5;
    Box box{margin, margin, width - margin, std::numeric_limits<float>::max()};
    headline(box, width < narrow_width ? 17 : 20);
    body({box.left, box.top, box.right, box.top + body_height(context_.figure_data, pinned_, view_, box.width())});
    box.top = bottom_of(layout_.figure, fonts_) + gap / 2;
    if (style_.legend) legend(context_.pen, view_, box.cut_top(legend_height_in(box)));
    if (style_.formula)
      box.top +=
          draw_explanation(context_.pen, explanation_, {box.left, box.top + gap / 2, box.right, box.bottom}) + gap / 2;
    box.top += note(context_.pen, box, 14);
    if (style_.source) {
      box.top = draw_listing(context_.pen, listing_,
                             {box.left, box.top + gap, std::min(box.right, box.left + 1.2 * source_width), box.bottom})
                    .bottom;
    }
    return std::ceil(box.top + margin);
  }

  FigureStyle style_;
  const ViewType& type_;
  const std::string& note_;
  const FigureData* pinned_;
  const Fonts& fonts_;
  View view_;
  Listing listing_;
  Layout layout_;
  ViewContext context_;
  Focus focus_;
  Explanation explanation_;
};

}  // namespace

Page lay_out_page(const FigureData& figure_data, Listing listing, const Document& document, const Fonts& fonts,
                  const FigureData* pinned) {
  return PageComposer(figure_data, pinned, std::move(listing), document, fonts).compose();
}

}  // namespace gridscope
