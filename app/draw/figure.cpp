#include "app/draw/figure.hpp"

#include <algorithm>

namespace gridscope {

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
