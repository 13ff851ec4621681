#include "app/figure/thumbnail.hpp"

#include "app/figure/focus.hpp"

namespace gridscope {

Figure thumbnail_of(const Picture& picture, const View& view, const Fonts& fonts, const Theme& theme) {
  Layout layout;
  const View whole{.orbit = view.orbit, .flat = view.flat, .selected = view.selected};
  Sheet sheet{picture, whole, layout, Pen(layout.figure, fonts, theme), false, 4};
  draw_mapping(sheet, {0, 0, thumbnail_size.x, thumbnail_size.y});
  draw_focus(sheet.pen, layout, focus_on(picture, whole.selected), theme.ink);
  // Printed lines are the picture itself.
  if (picture.planes->drawing != Drawing::lines)
    std::erase_if(layout.figure, [](const Element& element) { return std::holds_alternative<Text>(element); });
  return std::move(layout.figure);
}

}  // namespace gridscope
