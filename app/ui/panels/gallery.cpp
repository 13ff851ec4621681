#include "app/ui/panels/gallery.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/figure/pages/thumbnail.hpp"

namespace gridscope::ui {
namespace {

constexpr double narrowest_card = 350;
constexpr double card_gap = 14;
constexpr double card_title_height = 34;
constexpr double card_title_text = 18;
constexpr double group_title_height = 44;

void gallery_bar(const Context& context, Box bar) {
  constexpr double open_width = 150;
  constexpr double switch_width = 240;
  const auto& [widgets, workspace, input, send] = context;
  Box row = row_in(bar, stage_margin, tall_control_height);
  widgets.fill(bar.cut_bottom(1), widgets.theme.rule);
  if (widgets.button("gallery.close", take_right(row, button_width, button_gap), "Back"))
    send(ToggleMode{Mode::gallery});
  if (widgets.button("gallery.folder", take_right(row, long_button_width, button_gap), "Your folder…"))
    send(FileAction::open_folder);
  widgets.tooltip("Show a folder of your own scenes and .cu files here. You can also drop a folder on the window.");
  if (widgets.button("gallery.open", row.cut_right(open_width), "Open a .cu file…")) send(FileAction::open);
  const std::array<std::string, 2> lists = {"Lessons", "Exercises"};
  if (widgets.segments("gallery", row.cut_left(switch_width), lists, workspace.lists_exercises ? 1 : 0))
    send(ExerciseAction::toggle_list);
}

}  // namespace

void Gallery::close() {
  stop_.request_stop();
  jobs_.reset();
}

void Gallery::start_previews() {
  close();
  stop_ = {};
  thumbnails_.assign(lessons_->size(), {});
  JobQueue& jobs = jobs_.emplace(wake_);
  for (std::size_t i = 0; i < lessons_->size(); ++i) {
    jobs.add([this, i, scene = (*lessons_)[i].document.scene, view = thumbnail_view((*lessons_)[i].document.view),
              stop = stop_.get_token()] {
      return
          [this, i, preview = preview_of(scene, programs_, budget_, stop, view)] { thumbnails_[i].preview = preview; };
    });
  }
}

void Gallery::show(const Context& context, Box box) {
  const auto& [widgets, workspace, input, send] = context;
  Painter& painter = widgets.painter;
  if (std::exchange(lessons_, workspace.lessons) != workspace.lessons || !jobs_) start_previews();
  if (jobs_) jobs_->follow_up();
  const std::vector<Lesson>& lessons = *lessons_;
  widgets.fill(box, widgets.theme.panel);
  gallery_bar(context, box.cut_top(bar_height));

  const double width = box.width() - 2 * stage_margin + card_gap;
  const Count columns = std::max<Count>(static_cast<Count>(width / (narrowest_card + card_gap)), 1);
  const Point size{width / real(columns) - card_gap,
                   (width / real(columns) - card_gap) * thumbnail_size.y / thumbnail_size.x + card_title_height};
  const double pitch = size.y + group_title_height;
  double top = widgets.begin_child("gallery", box).y + group_title_height + 2;
  Count column = 0;
  for (std::size_t i = 0; i < lessons.size(); ++i, ++column) {
    const std::string& group = lessons[i].document.guide.group;
    const bool starts = i == 0 || lessons[i - 1].document.guide.group != group;
    const auto members =
        std::ranges::count(lessons, group, [](const Lesson& each) { return each.document.guide.group; });
    // A short group joins the row before it if all of it fits there.
    if (column == columns || (starts && column > 0 && column + members > columns)) {
      top += starts ? pitch : size.y + card_gap;
      column = 0;
    }
    const double left = box.left + stage_margin + real(column) * (size.x + card_gap);
    if (starts)
      widgets.label(
          {left, top - low_control_height, left + size.x * real(std::min<Count>(members, columns)), top - tiny_gap},
          {group, Font::sans_bold, widgets.theme.muted}, Align::left, heading_text);
    card(context, i, {left, top, left + size.x, top + size.y});
  }
  ImGui::SetCursorScreenPos(painter.pixels(Point{box.left, top + size.y}));
  ImGui::Dummy({1, painter.pixels(stage_margin)});
  ImGui::EndChild();
}

void Gallery::card(const Context& context, std::size_t number, const Box& box) {
  const auto& [widgets, workspace, input, send] = context;
  const Theme& theme = widgets.theme;
  const Lesson& lesson = (*lessons_)[number];
  const bool is_file = lesson.name.find('.') != std::string::npos;
  if (widgets.area("lesson." + std::filesystem::path(lesson.name).filename().string(), box))
    send(is_file ? Command(OpenPath{lesson.name}) : OpenLesson{lesson.document});
  if (!ImGui::IsItemVisible()) return;
  const SharedExercise& exercise = lesson.document.scene.exercise;
  const std::string& words = exercise                               ? exercise->task
                             : lesson.document.guide.notice.empty() ? lesson.document.note
                                                                    : lesson.document.guide.notice;
  if (!words.empty()) widgets.tooltip(words);
  const bool hovered = ImGui::IsItemHovered();
  widgets.painter.paint(
      Rect{box, theme.paper, {hovered ? theme.accent : theme.rule, hovered ? 2.0 : 1.0}, card_radius - 1});
  Box inside = box.grown(-button_gap);
  Box title = inside.cut_bottom(card_title_height - control_gap);
  if (exercise && workspace.passed_exercises.contains(progress_key(*exercise))) {
    const Box badge = take_right(title, button_width, button_gap);
    widgets.fill(badge, theme.hues[1].pale, control_radius);
    widgets.label(badge, {"Passed", Font::sans_bold, theme.hues[1].strong}, Align::centre);
  }
  Thumbnail& thumbnail = thumbnails_[number];
  const Preview& preview = thumbnail.preview;
  if (preview.figure_data && std::exchange(thumbnail.panel, theme.panel) != theme.panel)
    thumbnail.figure = thumbnail_of(*preview.figure_data, lesson.document.view, widgets.fonts, theme);
  widgets.painter.paint(transformed(thumbnail.figure, inside.width() / thumbnail_size.x, inside.origin()));
  widgets.draw([&](Pen& pen) {
    const std::string& problem = lesson.problem.empty() ? preview.problem : lesson.problem;
    if (!problem.empty())
      pen.paragraph({pen.shortened(widgets.muted(problem), caption_text, inside.width() * 4)}, inside.grown(-tiny_gap),
                    caption_text, 6);
    pen.text(pen.shortened(widgets.bold(lesson.document.scene.title), card_title_text, title.width() - tiny_gap),
             {title.left + tiny_gap, title.centre().y + 2}, card_title_text);
  });
}

}  // namespace gridscope::ui
