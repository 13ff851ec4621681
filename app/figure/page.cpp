#include "app/figure/page.hpp"

#include "app/figure/caption.hpp"
#include "app/figure/focus.hpp"
#include "app/figure/inspector.hpp"
#include "app/figure/legend.hpp"
#include "app/figure/listing.hpp"
#include "app/figure/plane_panel.hpp"

namespace gridscope {
namespace {

/// In points: a slide of 13⅓ inches, 16 cm of text, and a column of 8.5 cm.
constexpr std::array<double, 3> preset_widths = {960, 454, 241};
/// Makes the usual label of 13 units 8⅔ points.
constexpr double print_points_per_unit = 2.0 / 3;
constexpr double slide_units = 1080;
constexpr double gap = 12;
constexpr double source_width = 380;

/// How far down the figure reaches.
double bottom_of(const Figure& figure, const Fonts& fonts) {
  double bottom = 0;
  double clip = std::numeric_limits<double>::max();
  for (const Element& element : figure) {
    double own = 0;
    if (const auto* rect = std::get_if<Rect>(&element)) own = rect->box.bottom;
    if (const auto* path = std::get_if<Path>(&element)) own = bounds_of(path->points).bottom;
    if (const auto* text = std::get_if<Text>(&element)) own = bounds_of(*text, fonts).bottom + text->size * 0.25;
    if (const auto* cells = std::get_if<Cells>(&element); cells != nullptr && !cells->codes.empty()) {
      own = cells->origin.y + cells->down.y * cells->rows.back().to;
    }
    if (const auto* next = std::get_if<Clip>(&element))
      clip = next->box ? next->box->bottom : std::numeric_limits<double>::max();
    bottom = std::max(bottom, std::min(own, clip));
  }
  return bottom;
}

/// What the view would like on a page that may be as long as it needs.
double body_height(const Picture& picture, double width) {
  const bool narrow = width < narrow_width;
  const Tiling& threads = picture.planes->threads.tiling;
  if (picture.launch().data.rank == 1) return threads.height() == 1 ? 340 : 400;
  if (picture.launch().data.rank == 3) return narrow ? 2 * width : 0.58 * width;
  const double panel_width = narrow ? width : width / 2;
  const double shape = std::clamp(real(threads.height()) / real(threads.width()), 0.3, 1.2);
  const double panel = heading_height + 2 * plane_margin + (panel_width - plane_margin) * shape;
  return narrow ? 2 * panel + gap : panel + 170;
}

class Composer {
 public:
  Composer(const Picture& picture, Listing listing, const Document& document, const Fonts& fonts)
      : style_(document.figure),
        fonts_(fonts),
        view_(document.view),
        listing_(std::move(listing)),
        sheet_{picture, view_, layout_, Pen(layout_.figure, fonts, theme_named(style_.theme)), false},
        focus_(focus_on(picture, view_.selected)),
        story_(story_of(picture, focus_)) {
    if (!style_.zoomed) view_.cameras = {};
    view_.held.reset();
    if (style_.selection || style_.formula) listing_.notes.insert(story_.notes.begin(), story_.notes.end());
  }

  Page compose() && {
    const bool slide = style_.preset == Preset::slide;
    const double points = style_.width > 0 ? style_.width : preset_widths[static_cast<std::size_t>(style_.preset)];
    // A small slide has fewer things on it, and not smaller type.
    Page page{.points_per_unit = slide ? std::max(points / slide_units, print_points_per_unit) : print_points_per_unit};
    page.size.x = points / page.points_per_unit;
    sheet_.pen.smallest_text = smallest_points / page.points_per_unit;
    if (page.size.x < 800) sheet_.row_label_width = page.size.x < narrow_width ? 22 : 90;
    page.size.y = slide && page.size.x >= 900 ? fill_slide(page.size.x) : flow_down(page.size.x);
    page.figure = std::move(layout_.figure);
    page.wanted_blocks = std::move(layout_.wanted_blocks);
    if (focus_.thread) page.wanted_blocks.push_back(sheet_.picture.launch().block_of(*focus_.thread));
    page.caption = caption_of(sheet_.picture);
    page.alt_text = alt_text_of(sheet_.picture);
    return page;
  }

 private:
  void headline(Box& box, double size) {
    if (!style_.headline) return;
    Pen& pen = sheet_.pen;
    const Headline& words = sheet_.picture.report.headline;
    const Spans title = pen.spans(words.title, Font::sans_bold);
    box.top += pen.paragraph(title, box, std::max(pen.size_to_fit(title, size, box.width() - 1), size * 0.8), 9) + 3;
    box.top += pen.paragraph({{words.detail, Font::sans, pen.theme.muted}}, box, std::max(13.0, size * 0.55), 9) + gap;
  }

  void body(const Box& box) {
    if (box.width() < narrow_width)
      view_.held = Arrangement{.one_line = sheet_.picture.planes->threads.tiling.height() == 1, .stacked = true};
    draw_mapping(sheet_, box);
    if (style_.selection) draw_focus(sheet_.pen, layout_, focus_, sheet_.pen.theme.ink);
  }

  /// The height that `draw(pen)` returns, without drawing it.
  double measured(const auto& draw) const {
    Figure scratch;
    Pen pen(scratch, fonts_, sheet_.pen.theme);
    pen.smallest_text = sheet_.pen.smallest_text;
    return draw(pen);
  }

  double legend_height_in(const Box& box) const {
    return style_.legend ? measured([&](Pen& pen) { return draw_legend(pen, sheet_.picture, box); }) : 0;
  }

  /// Each returns the page's height.
  double fill_slide(double width) {
    const double height = width * 9 / 16;
    Box box = Box{0, 0, width, height}.grown(-24);
    headline(box, 28);
    if (style_.formula) {
      const double needed = measured([&](Pen& pen) { return draw_story(pen, story_, box); });
      draw_story(sheet_.pen, story_, box.cut_bottom(needed));
      box.bottom -= gap / 2;
    }
    if (style_.source) {
      draw_listing(sheet_.pen, listing_, box.cut_left(source_width));
      box.left += 2 * gap;
    }
    if (style_.legend) draw_legend(sheet_.pen, sheet_.picture, box.cut_bottom(legend_height_in(box) + gap / 2));
    body(box);
    return height;
  }

  double flow_down(double width) {
    constexpr double margin = 5;
    Box box{margin, margin, width - margin, std::numeric_limits<float>::max()};
    headline(box, width < narrow_width ? 17 : 20);
    body({box.left, box.top, box.right, box.top + body_height(sheet_.picture, box.width())});
    box.top = bottom_of(layout_.figure, fonts_) + gap / 2;
    if (style_.legend) draw_legend(sheet_.pen, sheet_.picture, box.cut_top(legend_height_in(box)));
    if (style_.formula)
      box.top += draw_story(sheet_.pen, story_, {box.left, box.top + gap / 2, box.right, box.bottom}) + gap / 2;
    if (style_.source) {
      box.top = draw_listing(sheet_.pen, listing_,
                             {box.left, box.top + gap, std::min(box.right, box.left + 1.2 * source_width), box.bottom})
                    .bottom;
    }
    return std::ceil(box.top + margin);
  }

  const FigureStyle& style_;
  const Fonts& fonts_;
  View view_;
  Listing listing_;
  Layout layout_;
  Sheet sheet_;
  Focus focus_;
  Story story_;
};

}  // namespace

Page lay_out_page(const Picture& picture, Listing listing, const Document& document, const Fonts& fonts) {
  return Composer(picture, std::move(listing), document, fonts).compose();
}

Figure transformed(Figure figure, double scale, const Point& shift) {
  const auto move = [&](Point& point) { point = point * scale + shift; };
  const auto move_box = [&](Box& box) {
    box = Box::around(box.centre() * scale + shift, box.width() * scale, box.height() * scale);
  };
  for (Element& element : figure) {
    if (auto* rect = std::get_if<Rect>(&element)) {
      move_box(rect->box);
      rect->radius *= scale;
      rect->stroke.width *= scale;
    } else if (auto* path = std::get_if<Path>(&element)) {
      std::ranges::for_each(path->points, move);
      path->stroke.width *= scale;
    } else if (auto* text = std::get_if<Text>(&element)) {
      move(text->anchor);
      text->size *= scale;
    } else if (auto* cells = std::get_if<Cells>(&element)) {
      move(cells->origin);
      for (auto* side : {&cells->columns, &cells->rows}) {
        for (Interval& interval : *side) interval = {interval.from * scale, interval.to * scale};
      }
    } else if (std::optional<Box>& box = std::get<Clip>(element).box) {
      move_box(*box);
    }
  }
  return figure;
}

}  // namespace gridscope
