#include "app/ui/controls/file_menu.hpp"

namespace gridscope::ui {
namespace {

struct Entry {
  Action action;
  const char* name;
  const char* keys;
};

constexpr auto entries = std::to_array<Entry>({
    {Action::open, "Open…", "Ctrl+O"},
    {Action::save, "Save", "Ctrl+S"},
    {Action::save_as, "Save as…", "Ctrl+Shift+S"},
    {Action::undo, "Undo", "Ctrl+Z"},
    {Action::redo, "Redo", "Ctrl+Y"},
    {Action::copy_picture, "Copy the picture", "C"},
    {Action::copy_command, "Copy as command", "Shift+C"},
    {Action::edit_note, "Write a note…", "N"},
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

}  // namespace gridscope::ui
