#include "app/figure/pages/thumbnail.hpp"

#include "app/figure/views.hpp"

namespace gridscope {

View thumbnail_view(const View& view) {
  // These two views need the optimising compiler, which takes too long for a gallery.
  const bool is_slow = view_type(view.kind).uses_card;
  return {.kind = is_slow ? ViewKind::mapping : view.kind,
          .orbit = view.orbit,
          .element_labels = view.element_labels,
          .flat = view.flat,
          .ptx = view.ptx,
          .selected = view.selected};
}

Figure thumbnail_of(const FigureData& figure_data, const View& view, const Fonts& fonts, const Theme& theme) {
  constexpr double smallest_legible = 14;
  Layout layout;
  const View whole = thumbnail_view(view);
  ViewContext context{figure_data, whole, layout, Pen(layout.figure, fonts, theme), Medium::thumbnail, 4};
  // Smaller text stays only where printed lines are the picture.
  if (figure_data.planes->drawing != Drawing::lines) context.pen.smallest_text = smallest_legible;
  draw_view(context, {0, 0, thumbnail_size.x, thumbnail_size.y});
  draw_focus(context.pen, layout, focus_in(figure_data, whole, whole.selected), theme.ink);
  return std::move(layout.figure);
}

}  // namespace gridscope
