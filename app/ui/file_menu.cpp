#include "app/ui/file_menu.hpp"

namespace gridscope::ui {
namespace {

struct Entry {
  Action action;
  const char* name;
  const char* keys;
  ImGuiKeyChord chord;
};

constexpr auto entries = std::to_array<Entry>({
    {Action::open, "Open…", "Ctrl+O", ImGuiMod_Ctrl | int{ImGuiKey_O}},
    {Action::save, "Save", "Ctrl+S", ImGuiMod_Ctrl | int{ImGuiKey_S}},
    {Action::save_as, "Save as…", "Ctrl+Shift+S", ImGuiMod_Ctrl | ImGuiMod_Shift | int{ImGuiKey_S}},
    {Action::undo, "Undo", "Ctrl+Z", ImGuiMod_Ctrl | int{ImGuiKey_Z}},
    {Action::redo, "Redo", "Ctrl+Y", ImGuiMod_Ctrl | int{ImGuiKey_Y}},
    {Action::copy_picture, "Copy the picture", "C", ImGuiKey_C},
    {Action::copy_command, "Copy as command", "Shift+C", ImGuiMod_Shift | int{ImGuiKey_C}},
    {Action::edit_note, "Write a note…", "N", ImGuiKey_N},
});

}  // namespace

void file_menu(Widgets& widgets, Workspace& workspace, const Box& box) {
  std::vector<MenuItem> items;
  for (const Entry& entry : entries) {
    const bool enabled =
        entry.action == Action::undo ? workspace.can_undo : entry.action != Action::redo || workspace.can_redo;
    items.push_back({{entry.name, Font::sans, widgets.theme.ink}, entry.keys, enabled});
  }
  for (const std::filesystem::path& file : workspace.recent)
    items.push_back({{file.filename().string(), Font::mono, widgets.theme.muted}, "recent"});
  const std::optional<int> chosen = widgets.menu("file", box, {"File", Font::sans, widgets.theme.ink}, items, -1);
  if (chosen && *chosen < std::ssize(entries)) workspace.action = entries[*chosen].action;
  if (chosen && *chosen >= std::ssize(entries)) workspace.to_open = workspace.recent[*chosen - entries.size()];
}

void handle_file_keys(Workspace& workspace) {
  const bool typing = ImGui::GetIO().WantTextInput;
  for (const Entry& entry : entries) {
    // A field has its own use for letters, and its own undo.
    const bool anywhere =
        entry.action == Action::open || entry.action == Action::save || entry.action == Action::save_as;
    if ((anywhere || !typing) && ImGui::IsKeyChordPressed(entry.chord)) workspace.action = entry.action;
  }
  if (typing) return;
  if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiMod_Shift | int{ImGuiKey_Z})) workspace.action = Action::redo;
  if (ImGui::IsKeyChordPressed(ImGuiKey_E)) workspace.exporting = !workspace.exporting;
  if (ImGui::IsKeyChordPressed(ImGuiKey_T)) {
    workspace.figure.theme =
        static_cast<ThemeName>((static_cast<std::size_t>(workspace.figure.theme) + 1) % theme_names.size());
  }
}

void show_notice(Widgets& widgets, Workspace& workspace, const Box& stage) {
  const Notice& notice = workspace.notice;
  if (notice.text.empty()) return;
  const Theme& theme = widgets.theme;
  const Spans words = {{notice.text, Font::sans, notice.failure ? theme.illegal.strong : theme.paper}};
  widgets.draw([&](Pen& pen) {
    constexpr double size = 15;
    const double width = std::min(pen.width(words, size) + 1, stage.width() - 80);
    const double height = size * 1.3 * real(std::min<Count>(std::ssize(pen.wrapped(words, size, width)), 4));
    const Box text = Box::around({stage.centre().x, stage.bottom - 26 - height / 2}, width, height);
    pen.add(Rect{text.grown(11),
                 notice.failure ? theme.illegal.pale : theme.ink,
                 {notice.failure ? theme.illegal.strong : theme.ink},
                 8});
    pen.paragraph(words, text, size, 4);
  });
}

}  // namespace gridscope::ui
