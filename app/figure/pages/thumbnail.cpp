#include "app/figure/pages/thumbnail.hpp"

#include "app/figure/focus.hpp"

namespace gridscope {

Figure thumbnail_of(const FigureData& figure_data, const View& view, const Fonts& fonts, const Theme& theme) {
  Layout layout;
  const View whole{.orbit = view.orbit, .flat = view.flat, .selected = view.selected};
  ViewContext context{figure_data, whole, layout, Pen(layout.figure, fonts, theme), false, 4};
  draw_mapping(context, {0, 0, thumbnail_size.x, thumbnail_size.y});
  draw_focus(context.pen, layout, focus_on(figure_data, whole.selected), theme.ink);
  // Printed lines are the picture itself.
  if (figure_data.planes->drawing != Drawing::lines)
    std::erase_if(layout.figure, [](const Element& element) { return std::holds_alternative<Text>(element); });
  return std::move(layout.figure);
}

}  // namespace gridscope
