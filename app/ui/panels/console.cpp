#include "app/ui/panels/console.hpp"

#include "app/base/words.hpp"
#include "app/figure/focus.hpp"
#include "app/ui/panels/outcome_panel.hpp"
#include "app/ui/widgets/scrolled_rows.hpp"

namespace gridscope::ui {

void console(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const FigureData& figure_data = *workspace.results.figure_data;
  const Launch& launch = figure_data.launch();
  const std::vector<PrintedLine>& lines = figure_data.trace.summary->printed;
  const Count calls = figure_data.trace.summary->printf_calls;
  const std::string count = calls > std::ssize(lines)
                                ? fmt::format("{} of {}", grouped(std::ssize(lines)), counted(calls, "call"))
                                : counted(calls, "call");
  widgets.draw([&](Pen& pen) {
    pen.heading({box.left, box.top - low_control_height - 1, box.right - outcome_tabs_width, box.top}, "printf",
                {count + ", in the order of their threads", count});
  });

  const ScrolledRows rows(widgets, "console", box, std::ssize(lines), list_row_height);
  if (const std::optional<Count> row = rows.clicked()) {
    send(GoTo{{Item::Kind::thread, lines[*row].thread}});
    send(ShowLine{lines[*row].line});
  }
  const std::optional<Count> thread = focus_on(figure_data, input.pointed_at(workspace.view)).thread;
  const auto name_of = [&](Count number) {
    return compact(launch.block_idx(number), launch.grid.rank) + ":" +
           compact(launch.thread_idx(number), launch.block.rank);
  };
  widgets.draw([&](Pen& pen) {
    const double names = pen.mono_width(name_of(launch.threads() - 1).size(), small_text) + card_margin;
    for (Count i = rows.visible().begin; i < rows.visible().end; ++i) {
      const Box row = rows.box_of(i);
      const double tint = lines[i].thread == thread ? strong_tint : i == rows.hovered() ? faint_tint : 0;
      pen.add(Rect{.box = row, .fill = pen.theme.accent.faded(tint), .radius = 3});
      const Colour hue = pen.theme.hues[hue_of_block(launch, launch.block_of(lines[i].thread))].strong;
      pen.text({name_of(lines[i].thread), Font::mono_bold, hue}, {row.left + chip_gap, row.centre().y}, small_text);
      const Span text{on_one_line(lines[i].text), Font::mono, pen.theme.ink};
      pen.text(pen.shortened(text, small_text, row.width() - names), {row.left + names, row.centre().y}, small_text);
      if (i == rows.hovered() && pen.width(text, small_text) > row.width() - names) widgets.tooltip(text.text);
    }
  });
}

}  // namespace gridscope::ui
