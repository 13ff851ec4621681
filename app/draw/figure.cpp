#include "app/draw/figure.hpp"

#include <algorithm>

namespace gridscope {

Raster resampled(const Raster& raster, Count width, Count height) {
  const auto part = [](Count index, Count parts, Count whole) {
    const Count begin = parts > whole ? (2 * index + 1) * whole / (2 * parts) : index * whole / parts;
    return Range{begin, parts > whole ? begin + 1 : (index + 1) * whole / parts};
  };
  Raster result{width, height, std::vector<std::uint32_t>(width * height)};
  for (Count row = 0; row < height; ++row) {
    const Range down = part(row, height, raster.height);
    for (Count column = 0; column < width; ++column) {
      const Range across = part(column, width, raster.width);
      std::array<Count, 3> sums{};
      bool is_clear = false;
      for (Count y = down.begin; y < down.end; ++y) {
        for (const std::uint32_t pixel :
             std::span(raster.pixels).subspan(y * raster.width + across.begin, across.end - across.begin)) {
          is_clear = is_clear || pixel == 0;
          for (int i = 0; i < 3; ++i) sums[i] += pixel >> 8 * i & 0xff;
        }
      }
      const Count count = (down.end - down.begin) * (across.end - across.begin);
      if (!is_clear)
        result.pixels[row * width + column] =
            0xff000000 | sums[2] / count << 16 | sums[1] / count << 8 | sums[0] / count;
    }
  }
  return result;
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
    } else if (auto* image = std::get_if<Image>(&element)) {
      move_box(image->box);
    } else if (std::optional<Box>& box = std::get<Clip>(element).box) {
      move_box(*box);
    }
  }
  return figure;
}

}  // namespace gridscope
