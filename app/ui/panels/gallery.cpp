#include "app/ui/panels/gallery.hpp"

#include <imgui.h>

#include <algorithm>

#include "app/figure/pages/thumbnail.hpp"
#include "app/ui/panels/sidebar.hpp"

namespace gridscope::ui {
namespace {

constexpr double margin = 28;
constexpr double gap = 14;
constexpr double narrowest_card = 226;
constexpr double title_height = 34;

}  // namespace

void Gallery::open(Workspace& workspace) {
  previews_.reset();
  lessons_.clear();
  try {
    if (workspace.folder) lessons_ = lessons_in(*workspace.folder);
  } catch (const Error& error) {
    workspace.notice = {error.what(), true};
    workspace.folder.reset();
  }
  folder_ = workspace.folder;
  std::ranges::move(built_in_lessons(), std::back_inserter(lessons_));
  thumbnails_.assign(lessons_.size(), std::nullopt);
  std::vector<Scene> scenes;
  scenes.reserve(lessons_.size());
  for (const Lesson& lesson : lessons_) scenes.push_back(lesson.document.scene);
  previews_ = std::make_unique<Previews>(std::move(scenes), programs_, wake_);
}

void Gallery::header(Widgets& widgets, Workspace& workspace, Box bar) const {
  widgets.painter.paint(Rect{.box = {bar.left, bar.bottom - 1, bar.right, bar.bottom}, .fill = widgets.theme.rule});
  bar = Box::around(bar.centre(), bar.width() - 2 * margin, control_height + 2);
  if (widgets.button("gallery.close", bar.cut_right(70), "Back")) workspace.browsing = false;
  bar.right -= 8;
  if (widgets.button("gallery.folder", bar.cut_right(130), "Your folder…")) workspace.action = Action::open_folder;
  widgets.tooltip("Show a folder of your own scenes and .cu files here. You can also drop one on the window");
  bar.right -= 8;
  if (widgets.button("gallery.open", bar.cut_right(150), "Open a .cu file…")) workspace.action = Action::open;
  widgets.label(bar, {"Lessons", Font::sans_bold, widgets.theme.ink}, Align::left, 22);
}

void Gallery::show(Widgets& widgets, Workspace& workspace, Box box) {
  Painter& painter = widgets.painter;
  if (!previews_ || folder_ != workspace.folder) open(workspace);
  painter.paint(Rect{.box = box, .fill = widgets.theme.panel});
  header(widgets, workspace, box.cut_top(bar_height));

  ImGui::SetCursorScreenPos(painter.pixels(box.origin()));
  ImGui::BeginChild("gallery", painter.pixels(box.size()));
  const double width = box.width() - 2 * margin + gap;
  const Count columns = std::max<Count>(static_cast<Count>(width / (narrowest_card + gap)), 1);
  const Point size{width / real(columns) - gap,
                   (width / real(columns) - gap) * thumbnail_size.y / thumbnail_size.x + title_height};
  const double pitch = size.y + 44;
  double top = painter.units(ImGui::GetCursorScreenPos()).y + 46;
  Count column = 0;
  for (std::size_t i = 0; i < lessons_.size(); ++i, ++column) {
    const std::string& group = lessons_[i].document.guide.group;
    const bool starts = i == 0 || lessons_[i - 1].document.guide.group != group;
    const auto members =
        std::ranges::count(lessons_, group, [](const Lesson& each) { return each.document.guide.group; });
    // A short group joins the row before it if all of it fits there.
    if (column == columns || (starts && column > 0 && column + members > columns)) {
      top += starts ? pitch : size.y + gap;
      column = 0;
    }
    const double left = box.left + margin + real(column) * (size.x + gap);
    if (starts)
      widgets.label({left, top - 28, left + size.x * real(std::min<Count>(members, columns)), top - 4},
                    {group, Font::sans_bold, widgets.theme.muted}, Align::left, 15.5);
    card(widgets, workspace, i, {left, top, left + size.x, top + size.y});
  }
  ImGui::SetCursorScreenPos(painter.pixels(Point{box.left, top + size.y}));
  ImGui::Dummy({1, painter.pixels(margin)});
  ImGui::EndChild();
}

void Gallery::card(Widgets& widgets, Workspace& workspace, std::size_t number, const Box& box) {
  const Theme& theme = widgets.theme;
  const Lesson& lesson = lessons_[number];
  const bool is_file = lesson.name.find('.') != std::string::npos;
  if (widgets.area("lesson." + std::filesystem::path(lesson.name).filename().string(), box)) {
    if (is_file) workspace.to_open = lesson.name;
    if (!is_file) workspace.load_lesson(lesson.document);
  }
  if (!ImGui::IsItemVisible()) return;
  const std::string& words = lesson.document.guide.notice.empty() ? lesson.document.note : lesson.document.guide.notice;
  if (!words.empty()) widgets.tooltip(words);
  const bool hovered = ImGui::IsItemHovered();
  widgets.painter.paint(Rect{box, theme.paper, {hovered ? theme.accent : theme.rule, hovered ? 2.0 : 1.0}, 9});
  Box inside = box.grown(-8);
  const Box title = inside.cut_bottom(title_height - 10);
  const Preview preview = previews_->at(number);
  std::optional<Thumbnail>& thumbnail = thumbnails_[number];
  if (preview.figure_data && (!thumbnail || thumbnail->paper != theme.panel))
    thumbnail = {thumbnail_of(*preview.figure_data, lesson.document.view, widgets.fonts, theme), theme.panel};
  if (thumbnail)
    widgets.painter.paint(transformed(thumbnail->figure, inside.width() / thumbnail_size.x, inside.origin()));
  widgets.draw([&](Pen& pen) {
    const std::string& problem = lesson.problem.empty() ? preview.problem : lesson.problem;
    if (!problem.empty())
      pen.paragraph({pen.shortened({problem, Font::sans, theme.muted}, 13, inside.width() * 4)}, inside.grown(-4), 13,
                    6);
    pen.text(pen.shortened({lesson.document.scene.title, Font::sans_bold, theme.ink}, 14.5, title.width() - 4),
             {title.left + 4, title.centre().y + 2}, 14.5);
  });
}

}  // namespace gridscope::ui
