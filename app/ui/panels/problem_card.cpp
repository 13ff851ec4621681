#include "app/ui/panels/problem_card.hpp"

#include "app/base/words.hpp"
#include "app/scene/edit/edits.hpp"

namespace gridscope::ui {

void problem_card(Widgets& widgets, Workspace& workspace, const Problem& problem, const Box& box) {
  const Theme& theme = widgets.theme;
  // Half a line of source is no news to whoever is typing it, and the editor has the compiler's words.
  const bool is_typing = workspace.editing && !problem.diagnostics.empty() && workspace.results.figure_data;
  widgets.painter.paint(Rect{.box = box, .fill = theme.paper.faded(is_typing ? 0.4 : 0.7)});
  if (is_typing) return;
  const Box card{box.left + 20, box.top + 10, box.right - 20, box.top + 112};
  const Colour strong = problem.stopped ? theme.accent : theme.illegal.strong;
  widgets.painter.paint(Rect{card, problem.stopped ? theme.paper : theme.illegal.pale, {strong, 1.5}, 10});
  Box text = card.grown(-13);
  const auto offer = [&](const char* id, const std::string& name) {
    const Box side = text.cut_right(170);
    text.right -= 14;
    return widgets.button(id, Box::around(side.centre(), side.width(), 36), name, true);
  };
  if (problem.stopped && offer("again", "Run again")) workspace.to_run_again = true;
  if (problem.nearest) {
    if (offer("nearest", "Use " + product_text(problem.nearest->size, problem.nearest->rank))) {
      if (problem.blame == Blame::block) workspace.scene.block = *problem.nearest;
      if (problem.blame == Blame::grid) workspace.scene.grid = grid_of_numbers(*problem.nearest);
      workspace.drafts.clear();
    }
  }
  widgets.draw([&](Pen& pen) {
    text.top += pen.paragraph({{problem.title, Font::sans_bold, strong}}, text, 23, 1) + 4;
    pen.paragraph({pen.shortened({problem.sentence, Font::sans, theme.ink}, 12, text.width() * 1.9)}, text, 16, 2);
  });
}

}  // namespace gridscope::ui
