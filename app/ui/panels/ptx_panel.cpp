#include "app/ui/panels/ptx_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/ui/widgets/scrolled_rows.hpp"

namespace gridscope::ui {
namespace {

constexpr double row_height = 17;
constexpr double type_size = 12.5;
constexpr double numbers_width = 34;

/// The opcode stands out from its operands.
Spans coloured(const Pen& pen, const std::string& text, double room) {
  const std::string shown = pen.shortened({text, Font::mono}, type_size, room).text;
  const std::size_t start = shown.find_first_not_of(' ');
  if (start == 0 || start == std::string::npos || shown[start] == '.') return {{shown, Font::mono, pen.theme.muted}};
  const std::size_t end = std::min(shown.find(' ', start), shown.size());
  return {{shown.substr(0, end), Font::mono, pen.theme.keyword}, {shown.substr(end), Font::mono, pen.theme.ink}};
}

}  // namespace

void PtxPanel::show(Widgets& widgets, Workspace& workspace, Box box) {
  Painter& painter = widgets.painter;
  painter.paint(Rect{.box = box, .fill = widgets.theme.panel});
  painter.paint(Rect{.box = box.cut_right(1), .fill = widgets.theme.rule});
  const Box head = box.cut_top(40);
  widgets.draw([&](Pen& pen) {
    pen.heading({head.left + 12, head.top + 12, head.right, head.bottom}, "PTX", {"unoptimised, by line of source"});
  });
  if (!workspace.results.figure_data) return;
  const std::vector<PtxLine>& lines = workspace.results.figure_data->trace.program->listing;

  const ScrolledRows rows(widgets, "ptx.lines", box, std::ssize(lines), row_height);
  const std::optional<Count> hovered = rows.hovered();
  const int linked = workspace.linked_line = hovered ? lines[*hovered].source_line : workspace.pointed_line;
  if (rows.clicked()) workspace.line_to_reveal = linked;
  if (hovered && widgets.fonts.width(lines[*hovered].text, Font::mono, type_size) > box.width() - numbers_width - 12)
    widgets.tooltip(lines[*hovered].text);
  if (std::exchange(followed_line_, linked) != linked && !hovered && linked > 0) {
    const auto first = std::ranges::find(lines, linked, &PtxLine::source_line);
    const double top = rows.box_of(0).top;
    const double y = real(first - lines.begin()) * row_height;
    if (first != lines.end() && (top + y < box.top || top + y > box.bottom - 8 * row_height))
      ImGui::SetScrollY(painter.pixels(y - box.height() / 4));
  }
  widgets.draw([&](Pen& pen) {
    for (Count i = rows.visible().begin; i < rows.visible().end; ++i) {
      const auto& [text, line] = lines[i];
      const Box row = rows.box_of(i);
      if (line > 0 && line == linked) pen.add(Rect{.box = row, .fill = pen.theme.accent.faded(0.14)});
      if (line > 0 && (i == 0 || lines[i - 1].source_line != line))
        pen.text({std::to_string(line), Font::mono_bold, pen.theme.accent},
                 {row.left + numbers_width - 6, row.centre().y}, 12, Align::right);
      pen.add(Text{coloured(pen, text, box.width() - numbers_width - 12),
                   {row.left + numbers_width, row.centre().y},
                   type_size});
    }
  });
}

}  // namespace gridscope::ui
