#include "app/ui/panels/sidebar.hpp"

#include <imgui.h>

#include <algorithm>

#include "app/base/words.hpp"
#include "app/ui/controls/file_menu.hpp"
#include "app/ui/controls/launch_controls.hpp"
#include "app/ui/panels/guide_panel.hpp"
#include "app/ui/panels/ptx_panel.hpp"

namespace gridscope::ui {
namespace {

constexpr double sidebar_margin = 18;
constexpr double usual_width = 430;

}  // namespace

double Sidebar::width(const Workspace& workspace, double window_width) {
  constexpr double narrowest_stage = 940;
  if (!workspace.editing || workspace.scene.open_block) {
    longest_line_ = 0;
    for (const std::string_view line : lines_of(workspace.scene.source))
      longest_line_ = std::max(longest_line_, line.size());
  }
  const double wanted = longest_line_ <= 48 ? usual_width : longest_line_ <= 60 ? 560 : 660;
  return std::max(std::min(wanted, window_width - narrowest_stage - (workspace.view.ptx ? ptx_panel_width : 0)),
                  usual_width);
}

void Sidebar::show(Widgets& widgets, Workspace& workspace, const Box& box, const Explanation& explanation) {
  Painter& painter = widgets.painter;
  painter.paint(Rect{.box = box, .fill = widgets.theme.panel});
  Box rest = box;
  const Box bar = rest.cut_top(bar_height);
  Box row = Box::around(bar.centre(), bar.width() - 2 * sidebar_margin, control_height + 2);
  if (widgets.button("export", row.cut_right(76), workspace.exporting ? "Back" : "Export", !workspace.exporting))
    workspace.exporting = !workspace.exporting;
  widgets.tooltip("Compose a figure for notes or slides.  Key: E");
  row.right -= 8;
  file_menu(widgets, workspace, row.cut_right(68));
  row.right -= 8;
  if (widgets.opener("lesson", row, {workspace.scene.title, Font::sans, widgets.theme.ink})) workspace.browsing = true;
  widgets.tooltip("All lessons.  Key: H");
  if (workspace.exporting) return;

  ImGui::SetCursorScreenPos(painter.pixels(rest.origin()));
  ImGui::BeginChild("launch", painter.pixels(rest.size()));
  const double scrolled = painter.units({0, ImGui::GetScrollY()}).y;
  rest = {rest.left + sidebar_margin, rest.top + 12 - scrolled, rest.right - sidebar_margin,
          rest.bottom - 12 - scrolled};
  guide_panel(widgets, workspace, rest);
  launch_controls(widgets, workspace, rest);
  if (!workspace.note.empty()) {
    widgets.draw([&](Pen& pen) {
      rest.top += pen.paragraph({{workspace.note, Font::sans, pen.theme.muted}}, rest, 14, 12) + 4;
    });
  }
  rest.top += 5;
  source.show(widgets, workspace, rest, explanation);
  ImGui::SetCursorScreenPos(painter.pixels(rest.origin()));
  ImGui::Dummy({1, painter.pixels(6)});
  ImGui::EndChild();
}

}  // namespace gridscope::ui
