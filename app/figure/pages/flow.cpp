#include "app/figure/pages/flow.hpp"

#include "app/figure/pages/comparison.hpp"
#include "app/figure/views.hpp"

namespace gridscope {

std::optional<Arrangement> arrangement_on(double width, const FigureData& figure_data) {
  if (width >= narrow_width) return std::nullopt;
  return Arrangement{.one_line = figure_data.planes->threads.tiling.height() == 1, .stacked = true};
}

double body_height(const FigureData& figure_data, const FigureData* pinned, const View& view, double width) {
  const PairedViews views = paired_views(figure_data, pinned, view);
  const double height = view_height(figure_data, views.current, width);
  if (pinned == nullptr) return height;
  constexpr double titles_height = 80;
  if (stands_side_by_side(view, width))
    return std::max(view_height(figure_data, views.current, width / 2), view_height(*pinned, views.pinned, width / 2)) +
           titles_height;
  const auto of_pair = view_type(view.kind).comparison.height;
  return (of_pair != nullptr ? of_pair(figure_data, *pinned) : std::nullopt)
      .value_or(2 * std::max(height, view_height(*pinned, views.pinned, width)) + titles_height);
}

double bottom_of(const Figure& figure, const Fonts& fonts) {
  double bottom = 0;
  double clip = std::numeric_limits<double>::max();
  for (const Element& element : figure) {
    double own = 0;
    if (const auto* rect = std::get_if<Rect>(&element)) own = rect->box.bottom;
    if (const auto* image = std::get_if<Image>(&element)) own = image->box.bottom;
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

}  // namespace gridscope
