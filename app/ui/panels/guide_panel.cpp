#include "app/ui/panels/guide_panel.hpp"

#include <algorithm>

namespace gridscope::ui {
namespace {

/// One past the last if the launch is none of them.
Count current_experiment(const Workspace& workspace) {
  const std::vector<Experiment>& experiments = workspace.guide.experiments;
  // Of several with this launch, the one with this view.
  const auto likeness = [&](const Experiment& each) {
    if (each.slide.scene != workspace.scene || each.slide.pinned != workspace.pinned) return 0;
    return each.slide.view.kind == workspace.view.kind ? 2 : 1;
  };
  const auto found = std::ranges::max_element(experiments, {}, likeness);
  return (found != experiments.end() && likeness(*found) > 0 ? found : experiments.end()) - experiments.begin();
}

}  // namespace

const std::string& current_notice(const Workspace& workspace) {
  const Guide& guide = workspace.guide;
  const Count current = current_experiment(workspace);
  return current < std::ssize(guide.experiments) && !guide.experiments[current].notice.empty()
             ? guide.experiments[current].notice
             : guide.notice;
}

void step_experiment(Workspace& workspace, int direction) {
  const Count count = std::ssize(workspace.guide.experiments);
  const Count current = current_experiment(workspace);
  if (count > 0)
    workspace.show(workspace.guide.experiments[current == count ? 0 : (current + direction + count) % count].slide);
}

void guide_panel(Widgets& widgets, Workspace& workspace, Box& box) {
  constexpr double size = 14;
  constexpr double chip_height = 25;
  const Guide& guide = workspace.guide;
  if (guide.notice.empty() && guide.experiments.empty()) return;
  const auto write = [&](Pen& pen, const std::string& text) {
    return pen.paragraph({{text, Font::sans, pen.theme.ink}}, box, size, 12);
  };
  // As high as the longest needs, so that the buttons stay under the pointer.
  double height = widgets.measured([&](Pen& pen) { return write(pen, guide.notice); });
  for (const Experiment& each : guide.experiments)
    height = std::max(height, widgets.measured([&](Pen& pen) { return write(pen, each.notice); }));
  widgets.draw([&](Pen& pen) { write(pen, current_notice(workspace)); });
  box.top += height + 7;

  const Count current = current_experiment(workspace);
  double x = box.left;
  std::optional<Count> clicked;
  for (Count i = 0; i < std::ssize(guide.experiments); ++i) {
    const Experiment& experiment = guide.experiments[i];
    const double width = std::min(widgets.chip_width(experiment.label), box.width());
    if (x + width > box.right) {
      x = box.left;
      box.top += chip_height + 4;
    }
    if (widgets.chip(fmt::format("experiment.{}", i), {x, box.top, x + width, box.top + chip_height}, experiment.label,
                     i == current))
      clicked = i;
    x += width + 5;
  }
  box.top += (guide.experiments.empty() ? 0 : chip_height) + 10;
  widgets.painter.paint(Rect{.box = box.cut_top(1), .fill = widgets.theme.rule});
  box.top += 9;
  if (clicked) workspace.show(guide.experiments[*clicked].slide);
}

}  // namespace gridscope::ui
