#include "app/ui/panels/console.hpp"

#include "app/base/words.hpp"
#include "app/figure/focus.hpp"
#include "app/ui/widgets/scrolled_rows.hpp"

namespace gridscope::ui {

void console(Widgets& widgets, Workspace& workspace, const Box& box) {
  constexpr double row_height = 19;
  constexpr double type_size = 13.5;

  const FigureData& figure_data = *workspace.results.figure_data;
  const Launch& launch = figure_data.launch();
  const std::vector<PrintedLine>& lines = figure_data.trace.summary->printed;
  const Count calls = figure_data.trace.summary->printf_calls;
  const std::string count = calls > std::ssize(lines)
                                ? fmt::format("{} of {}", grouped(std::ssize(lines)), counted(calls, "call"))
                                : counted(calls, "call");
  widgets.draw([&](Pen& pen) {
    pen.heading({box.left, box.top - 29, box.right - 170, box.top}, "printf",
                {count + ", in the order of their threads", count});
  });

  const ScrolledRows rows(widgets, "console", box, std::ssize(lines), row_height);
  if (const std::optional<Count> row = rows.clicked()) {
    workspace.go_to({Item::Kind::thread, lines[*row].thread});
    workspace.line_to_reveal = lines[*row].line;
  }
  const std::optional<Count> thread = focus_on(figure_data, workspace.pointed_at()).thread;
  const auto name_of = [&](Count number) {
    return compact(launch.block_idx(number), launch.grid.rank) + ":" +
           compact(launch.thread_idx(number), launch.block.rank);
  };
  widgets.draw([&](Pen& pen) {
    const double names = pen.mono_width(name_of(launch.threads() - 1).size(), type_size) + 20;
    for (Count i = rows.visible().begin; i < rows.visible().end; ++i) {
      const Box row = rows.box_of(i);
      const double tint = lines[i].thread == thread ? 0.14 : i == rows.hovered() ? 0.07 : 0;
      pen.add(Rect{.box = row, .fill = pen.theme.accent.faded(tint), .radius = 3});
      const Colour hue = pen.theme.hues[hue_of_block(launch, launch.block_of(lines[i].thread))].strong;
      pen.text({name_of(lines[i].thread), Font::mono_bold, hue}, {row.left + 5, row.centre().y}, type_size);
      const Span text{on_one_line(lines[i].text), Font::mono, pen.theme.ink};
      pen.text(pen.shortened(text, type_size, row.width() - names), {row.left + names, row.centre().y}, type_size);
      if (i == rows.hovered() && pen.width(text, type_size) > row.width() - names) widgets.tooltip(text.text);
    }
  });
}

}  // namespace gridscope::ui
