#include "app/figure/pages/thumbnail.hpp"

#include "app/figure/views.hpp"

namespace gridscope {

Figure thumbnail_of(const FigureData& figure_data, const View& view, const Fonts& fonts, const Theme& theme) {
  Layout layout;
  const View whole{.orbit = view.orbit, .flat = view.flat, .selected = view.selected};
  ViewContext context{figure_data, whole, layout, Pen(layout.figure, fonts, theme), Medium::page, 4};
  draw_view(context, {0, 0, thumbnail_size.x, thumbnail_size.y});
  draw_focus(context.pen, layout, focus_on(figure_data, whole.selected), theme.ink);
  // The text stays only where printed lines are the picture.
  if (figure_data.planes->drawing != Drawing::lines)
    std::erase_if(layout.figure, [](const Element& element) { return std::holds_alternative<Text>(element); });
  return std::move(layout.figure);
}

}  // namespace gridscope
