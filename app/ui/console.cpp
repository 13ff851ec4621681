#include "app/ui/console.hpp"

#include <imgui.h>

#include <algorithm>

#include "app/base/words.hpp"
#include "app/figure/focus.hpp"
#include "app/figure/printed_lines.hpp"

namespace gridscope::ui {

void console(Widgets& widgets, Workspace& workspace, const Box& box) {
  constexpr double row_height = 19;
  constexpr double type_size = 13.5;
  Painter& painter = widgets.painter;
  const Picture& picture = *workspace.results.picture;
  const Launch& launch = picture.launch();
  const std::vector<PrintedLine>& lines = picture.trace.summary->printed;
  const Count calls = picture.trace.summary->printf_calls;
  const std::string count = calls > std::ssize(lines)
                                ? fmt::format("{} of {}", grouped(std::ssize(lines)), counted(calls, "call"))
                                : counted(calls, "call");
  widgets.draw([&](Pen& pen) {
    pen.heading({box.left, box.top - 29, box.right - 170, box.top}, "printf",
                {count + ", in the order of their threads", count});
  });

  ImGui::SetCursorScreenPos(painter.pixels(box.origin()));
  ImGui::BeginChild("console", painter.pixels(box.size()));
  const double top = painter.units(ImGui::GetCursorScreenPos()).y;
  const bool clicked =
      widgets.area("console", {box.left, top, box.right - 10, top + row_height * real(std::ssize(lines))});
  const auto under_pointer = static_cast<Count>((painter.units(ImGui::GetMousePos()).y - top) / row_height);
  const bool hovered = ImGui::IsItemHovered() && under_pointer >= 0 && under_pointer < std::ssize(lines);
  if (clicked && hovered) {
    workspace.go_to({Item::Kind::thread, lines[under_pointer].thread});
    workspace.line_to_reveal = lines[under_pointer].line;
  }
  const std::optional<Count> thread = focus_on(picture, workspace.pointed_at()).thread;
  const auto name_of = [&](Count number) {
    return compact(launch.block_idx(number), launch.grid.rank) + ":" +
           compact(launch.thread_idx(number), launch.block.rank);
  };
  widgets.draw([&](Pen& pen) {
    const double names = pen.mono_width(name_of(launch.threads() - 1).size(), type_size) + 20;
    const Count end = std::min(static_cast<Count>((box.bottom - top) / row_height) + 1, std::ssize(lines));
    for (auto i = static_cast<Count>((box.top - top) / row_height); i < end; ++i) {
      const Box row{box.left, top + real(i) * row_height, box.right - 10, top + real(i + 1) * row_height};
      const double tint = lines[i].thread == thread ? 0.14 : hovered && i == under_pointer ? 0.07 : 0;
      pen.add(Rect{.box = row, .fill = pen.theme.accent.faded(tint), .radius = 3});
      const Colour hue = pen.theme.hues[hue_of_block(launch, launch.block_of(lines[i].thread))].strong;
      pen.text({name_of(lines[i].thread), Font::mono_bold, hue}, {row.left + 5, row.centre().y}, type_size);
      const Span text{on_one_line(lines[i].text), Font::mono, pen.theme.ink};
      pen.text(pen.shortened(text, type_size, row.width() - names), {row.left + names, row.centre().y}, type_size);
      if (hovered && i == under_pointer && pen.width(text, type_size) > row.width() - names) widgets.tooltip(text.text);
    }
  });
  ImGui::EndChild();
}

}  // namespace gridscope::ui
