#include "app/ui/sidebar.hpp"

#include "app/figure/listing.hpp"
#include "app/scene/edits.hpp"
#include "app/scene/lessons.hpp"
#include "app/ui/file_menu.hpp"
#include "app/ui/launch_controls.hpp"

namespace gridscope::ui {
namespace {

constexpr double margin = 18;

}  // namespace

Sidebar::Sidebar() {
  for (const std::string_view name : lesson_names) titles_.push_back(load_lesson(name).title);
}

void Sidebar::show(Widgets& widgets, Workspace& workspace, const Box& box, const Story& story) {
  Painter& painter = widgets.painter;
  painter.paint(Rect{.box = box, .fill = widgets.theme.panel});
  Box rest = box;
  const Box bar = rest.cut_top(bar_height);
  Box row = Box::around(bar.centre(), bar.width() - 2 * margin, control_height + 2);
  if (widgets.button("export", row.cut_right(76), workspace.exporting ? "Back" : "Export", !workspace.exporting))
    workspace.exporting = !workspace.exporting;
  widgets.tooltip("Compose a figure for notes or slides.  Key: E");
  row.right -= 8;
  file_menu(widgets, workspace, row.cut_right(68));
  row.right -= 8;
  lesson_menu(widgets, workspace, row);
  if (workspace.exporting) return;

  ImGui::SetCursorScreenPos(painter.pixels(rest.origin()));
  ImGui::BeginChild("launch", painter.pixels(rest.size()));
  const double scrolled = painter.units({0, ImGui::GetScrollY()}).y;
  rest = {rest.left + margin, rest.top + 12 - scrolled, rest.right - margin, rest.bottom - 12 - scrolled};
  launch_controls(widgets, workspace, rest);
  if (!workspace.note.empty()) {
    widgets.draw([&](Pen& pen) {
      rest.top += pen.paragraph({{workspace.note, Font::sans, pen.theme.muted}}, rest, 14, 12) + 4;
    });
  }
  source(widgets, workspace, {rest.left - 7, rest.top + 6, rest.right + 7, rest.bottom}, story);
  ImGui::EndChild();
}

void Sidebar::lesson_menu(Widgets& widgets, Workspace& workspace, const Box& box) {
  std::vector<MenuItem> items;
  items.reserve(titles_.size());
  for (const std::string& title : titles_) items.push_back({{title, Font::sans, widgets.theme.ink}});
  items.push_back({{"Lecture: week one", Font::sans, widgets.theme.ink}});
  const auto current = static_cast<int>(std::ranges::find(lesson_names, workspace.scene.lesson) - lesson_names.begin());
  if (const auto chosen = widgets.menu("lesson", box, {workspace.scene.title, Font::sans, widgets.theme.ink}, items,
                                       current < std::ssize(lesson_names) ? current : -1)) {
    if (*chosen == std::ssize(lesson_names)) {
      workspace.load(load_lecture());
      workspace.notice = {"PageDown steps through the lecture, and F5 presents it."};
    } else {
      workspace.load({{with_lesson(workspace.scene, lesson_names[*chosen])}, workspace.figure});
    }
  }
}

void Sidebar::source(Widgets& widgets, const Workspace& workspace, const Box& box, const Story& story) {
  const Results& results = workspace.results;
  if (results.scene && results.plan) listing_ = listing_of(*results.scene, *results.plan);
  if (listing_.text.empty()) return;
  Listing shown = listing_;
  if (!results.problem) shown.notes.insert(story.notes.begin(), story.notes.end());
  Box card;
  widgets.draw([&](Pen& pen) { card = draw_listing(pen, shown, box); });
  if (!results.plan)
    widgets.painter.paint(Rect{.box = card.grown(-1), .fill = widgets.theme.paper.faded(0.6), .radius = 8});

  // The first line of a kernel is its signature, which has no note to cover.
  const Box button{card.right - 62, card.top + 6, card.right - 6, card.top + 29};
  const bool clicked = widgets.button("copy", button, copied_ ? "Copied" : "Copy");
  if (clicked) ImGui::SetClipboardText(listing_.text.c_str());
  copied_ = clicked || (copied_ && ImGui::IsItemHovered());
  widgets.tooltip("Copy the kernel and its launch");
  ImGui::SetCursorScreenPos(widgets.painter.pixels(Point{card.left, card.bottom}));
  ImGui::Dummy({1, widgets.painter.pixels(6)});
}

}  // namespace gridscope::ui
