#include "app/ui/widgets/progress_bar.hpp"

namespace gridscope::ui {

void progress_bar(Widgets& widgets, Workspace& workspace, const Box& stage) {
  const std::optional<Advance>& advance = workspace.results.advance;
  if (!advance) return;
  const Theme& theme = widgets.theme;
  const Box card = Box::around({stage.centre().x, stage.bottom - 48}, std::min(stage.width() - 40, 620.0), 64);
  widgets.painter.paint(Rect{card, theme.paper, {theme.accent, 1.5}, 10});
  Box inside = card.grown(-14);
  if (widgets.button("stop", inside.cut_right(72), "Stop")) workspace.to_stop = true;
  widgets.tooltip("Key: Esc");
  inside.right -= 14;
  Box track = inside.cut_bottom(7);
  widgets.painter.paint(Rect{.box = track, .fill = theme.rule, .radius = 3.5});
  track.right = track.left + std::max(track.width() * advance->share, track.height());
  widgets.painter.paint(Rect{.box = track, .fill = theme.accent, .radius = 3.5});
  widgets.draw([&](Pen& pen) {
    const Span text{advance->text(), Font::sans, theme.ink};
    pen.text(text, {inside.left, inside.top + 10}, pen.size_to_fit({text}, 15, inside.width()));
  });
}

}  // namespace gridscope::ui
