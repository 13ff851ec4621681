#include "app/figure/pages/sweep_plot.hpp"

#include <fmt/format.h>

namespace gridscope {

void draw_sweep_plot(Pen& pen, const SweepPlot& plot, Box box) {
  constexpr double size = text_size::label;
  const Theme& theme = pen.theme;
  const Box words = box.cut_left(170);
  pen.text({"Filtered threads", Font::sans_bold, theme.ink}, {words.left, words.top + 10}, text_size::heading);
  box.left += 56;
  box.top += 6;
  box.bottom -= 18;
  double highest = 0.01;
  for (const Point& point : plot.points) highest = std::max(highest, std::ceil(point.y * 20) / 20);
  std::vector<Point> line = plot.points;
  for (Point& point : line) {
    point = {box.left + (point.x - plot.range.from) / std::max(plot.range.length(), 1.0) * box.width(),
             box.bottom - point.y / highest * box.height()};
  }
  pen.add(Path{{box.origin(), {box.left, box.bottom}, {box.right, box.bottom}}, {theme.muted}});
  pen.text(pen.label(fmt::format("{:.0f}%", highest * 100)), {box.left - 8, box.top}, size, Align::right);
  pen.text(pen.label("0%"), {box.left - 8, box.bottom}, size, Align::right);
  pen.text(pen.label(fmt::format("{} = {}", plot.name, plot.range.from)), {box.left, box.bottom + 13}, size);
  pen.text(pen.label(fmt::format("{:.0f}", plot.range.to)), {box.right, box.bottom + 13}, size, Align::right);
  if (line.empty()) return;
  pen.text({fmt::format("{:.1f}%", plot.points.back().y * 100), Font::sans_bold, theme.filtered.strong},
           {words.left, words.top + 46}, 30);
  pen.text(pen.label(fmt::format("{} = {:.0f}", plot.name, plot.points.back().x)), {words.left, words.top + 78}, size);
  pen.add(Rect{.box = Box::around(line.back(), 9, 9), .fill = theme.filtered.strong, .radius = 5});
  pen.add(Path{std::move(line), {theme.filtered.strong, 2}});
}

}  // namespace gridscope
