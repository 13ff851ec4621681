#include "app/ui/sidebar/guide_panel.hpp"

#include <algorithm>

namespace gridscope::ui {

const std::string& guide_text(const Workspace& workspace) {
  const Guide& guide = workspace.guide;
  const Count current = workspace.current_experiment();
  return current < std::ssize(guide.experiments) && !guide.experiments[current].notice.empty()
             ? guide.experiments[current].notice
             : guide.notice;
}

void guide_panel(const Context& context, Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const Guide& guide = workspace.guide;
  if (guide.notice.empty() && guide.experiments.empty()) return;
  const auto write = [&](Pen& pen, const std::string& text) {
    return pen.paragraph({widgets.plain(text)}, box, body_text, 12);
  };
  // Every text gets as much room as the longest, so that the buttons stay under the pointer.
  double height = widgets.measured([&](Pen& pen) { return write(pen, guide.notice); });
  for (const Experiment& each : guide.experiments)
    height = std::max(height, widgets.measured([&](Pen& pen) { return write(pen, each.notice); }));
  widgets.draw([&](Pen& pen) { write(pen, guide_text(workspace)); });
  box.top += height + row_gap + tiny_gap;

  const Count current = workspace.current_experiment();
  double x = box.left;
  for (Count i = 0; i < std::ssize(guide.experiments); ++i) {
    const Experiment& experiment = guide.experiments[i];
    const double width = std::min(widgets.chip_width(experiment.label), box.width());
    if (x + width > box.right) {
      x = box.left;
      box.top += chip_height + tiny_gap;
    }
    if (widgets.chip(fmt::format("experiment.{}", i), {x, box.top, x + width, box.top + chip_height}, experiment.label,
                     i == current))
      send(Edit{[slide = experiment.slide](Workspace& next) { next.show(slide); }});
    x += width + chip_gap;
  }
  box.top += (guide.experiments.empty() ? 0 : chip_height) + control_gap;
  widgets.fill(take_top(box, 1, control_gap - 1), widgets.theme.rule);
}

}  // namespace gridscope::ui
