#include "app/ui/panels/ptx_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/ui/widgets/scrolled_rows.hpp"

namespace gridscope::ui {
namespace {

constexpr double ptx_row_height = 17;
constexpr double ptx_text = 12.5;
constexpr double numbers_width = 34;

/// Gives the opcode another colour than its operands.
Spans coloured(const Pen& pen, const std::string& text, double room) {
  const std::string shown = pen.shortened({text, Font::mono}, ptx_text, room).text;
  const std::size_t start = shown.find_first_not_of(' ');
  if (start == 0 || start == std::string::npos || shown[start] == '.') return {{shown, Font::mono, pen.theme.muted}};
  const std::size_t end = std::min(shown.find(' ', start), shown.size());
  return {{shown.substr(0, end), Font::mono, pen.theme.keyword}, {shown.substr(end), Font::mono, pen.theme.ink}};
}

}  // namespace

void PtxPanel::show(const Context& context, Box box) {
  const auto& [widgets, workspace, input, send] = context;
  Painter& painter = widgets.painter;
  widgets.fill(box, widgets.theme.panel);
  widgets.fill(box.cut_right(1), widgets.theme.rule);
  const Box head = box.cut_top(section_gap + low_control_height);
  widgets.draw([&](Pen& pen) {
    pen.heading({head.left + section_gap, head.top + section_gap, head.right, head.bottom}, "PTX",
                {"not optimised, with source line numbers"});
  });
  if (!workspace.results.figure_data) return;
  const std::vector<PtxLine>& lines = workspace.results.figure_data->trace.program->listing;

  const ScrolledRows rows(widgets, "ptx.lines", box, std::ssize(lines), ptx_row_height);
  const double room = box.width() - numbers_width - section_gap;
  const std::optional<Count> hovered = rows.hovered();
  const int linked = input.linked_line = hovered ? lines[*hovered].source_line : input.pointed_line;
  if (rows.clicked()) send(ShowLine{linked});
  if (hovered && widgets.fonts.width(lines[*hovered].text, Font::mono, ptx_text) > room)
    widgets.tooltip(lines[*hovered].text);
  if (std::exchange(followed_line_, linked) != linked && !hovered && linked > 0) {
    const auto first = std::ranges::find(lines, linked, &PtxLine::source_line);
    const double top = rows.box_of(0).top;
    const double y = real(first - lines.begin()) * ptx_row_height;
    if (first != lines.end() && (top + y < box.top || top + y > box.bottom - 8 * ptx_row_height))
      ImGui::SetScrollY(painter.pixels(y - box.height() / 4));
  }
  widgets.draw([&](Pen& pen) {
    for (Count i = rows.visible().begin; i < rows.visible().end; ++i) {
      const auto& [text, line] = lines[i];
      const Box row = rows.box_of(i);
      if (line > 0 && line == linked) pen.add(Rect{.box = row, .fill = pen.theme.accent.faded(strong_tint)});
      if (line > 0 && (i == 0 || lines[i - 1].source_line != line))
        pen.text({std::to_string(line), Font::mono_bold, pen.theme.accent},
                 {row.left + numbers_width - small_gap, row.centre().y}, tiny_text, Align::right);
      pen.add(Text{coloured(pen, text, room), {row.left + numbers_width, row.centre().y}, ptx_text});
    }
  });
}

}  // namespace gridscope::ui
