#include "app/ui/sidebar/sidebar.hpp"

#include <imgui.h>

#include <algorithm>

#include "app/base/words.hpp"
#include "app/ui/controls/launch_controls.hpp"
#include "app/ui/panels/ptx_panel.hpp"
#include "app/ui/sidebar/exercise_panel.hpp"
#include "app/ui/sidebar/guide_panel.hpp"

namespace gridscope::ui {
namespace {

void file_menu(const Context& context, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  std::vector<MenuItem> items;
  std::vector<Command> commands;
  const auto add = [&](FileAction action, const char* name, const char* keys) {
    const bool enabled =
        action == FileAction::undo ? workspace.can_undo : action != FileAction::redo || workspace.can_redo;
    items.push_back({widgets.plain(name), keys, enabled});
    commands.emplace_back(action);
  };
  add(FileAction::open, "Open…", "Ctrl+O");
  add(FileAction::save, "Save", "Ctrl+S");
  add(FileAction::save_as, "Save as…", "Ctrl+Shift+S");
  add(FileAction::undo, "Undo", "Ctrl+Z");
  add(FileAction::redo, "Redo", "Ctrl+Y");
  add(FileAction::copy_picture, "Copy the picture", "C");
  add(FileAction::copy_command, "Copy as command", "Shift+C");
  items.insert(items.end(), {{widgets.plain("Write a note…"), "N"}, {widgets.plain("Paste a kernel")}});
  commands.insert(commands.end(), {EditWords{EditWords::Part::note}, Action::paste_kernel});
  items.push_back({widgets.plain("Make an exercise of this"), "", !workspace.scene.exercise});
  commands.emplace_back(ExerciseAction::make);
  for (const std::filesystem::path& file : workspace.recent) {
    items.push_back({{file.filename().string(), Font::mono, widgets.theme.muted}, "recent"});
    commands.emplace_back(OpenPath{file});
  }
  if (const std::optional<int> chosen = widgets.menu("file", box, widgets.plain("File"), items, -1))
    send(commands[*chosen]);
}

}  // namespace

double Sidebar::width(const Context& context, double window_width) {
  const auto& [widgets, workspace, input, send] = context;
  constexpr double usual_width = 430;
  constexpr double narrowest_stage = 940;
  if (!input.editor_has_keys || workspace.scene.open_block) {
    longest_line_ = 0;
    for (const std::string_view line : lines_of(workspace.scene.source))
      longest_line_ = std::max(longest_line_, line.size());
  }
  const double wanted = longest_line_ <= 48 ? usual_width : longest_line_ <= 60 ? 560 : 660;
  return std::max(std::min(wanted, window_width - narrowest_stage - (workspace.view.ptx ? ptx_panel_width : 0)),
                  usual_width);
}

void Sidebar::show(const Context& context, const Box& box, const Explanation& explanation) {
  const auto& [widgets, workspace, input, send] = context;
  constexpr double file_menu_width = 68;
  Painter& painter = widgets.painter;
  widgets.fill(box, widgets.theme.panel);
  Box rest = box;
  const bool exporting = workspace.mode == Mode::export_panel;
  Box row = row_in(rest.cut_top(bar_height), sidebar_margin, tall_control_height);
  if (widgets.button("export", take_right(row, wide_button_width, button_gap), exporting ? "Back" : "Export",
                     exporting ? Emphasis::plain : Emphasis::primary))
    send(ToggleMode{Mode::export_panel});
  widgets.tooltip("Make a figure for your notes or slides.  Key: E");
  file_menu(context, take_right(row, file_menu_width, button_gap));
  if (widgets.opener("lesson", row, widgets.plain(workspace.scene.title))) send(ToggleMode{Mode::gallery});
  widgets.tooltip("Show all lessons and exercises.  Key: H");
  if (exporting) return;

  widgets.begin_child("launch", rest);
  const double scrolled = painter.units({0, ImGui::GetScrollY()}).y;
  rest = {rest.left + sidebar_margin, rest.top + section_gap - scrolled, rest.right - sidebar_margin,
          rest.bottom - section_gap - scrolled};
  workspace.scene.exercise ? exercise_panel(context, rest) : guide_panel(context, rest);
  launch_controls(context, rest);
  if (!workspace.note.empty()) {
    widgets.draw(
        [&](Pen& pen) { rest.top += pen.paragraph({widgets.muted(workspace.note)}, rest, body_text, 12) + tiny_gap; });
  }
  rest.top += chip_gap;
  source.show(context, rest, explanation);
  ImGui::SetCursorScreenPos(painter.pixels(rest.origin()));
  ImGui::Dummy({1, painter.pixels(small_gap)});
  ImGui::EndChild();
}

}  // namespace gridscope::ui
