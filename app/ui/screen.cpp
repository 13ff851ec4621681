#include "app/ui/screen.hpp"

#include "app/figure/inspector.hpp"
#include "app/ui/file_menu.hpp"
#include "app/ui/problem_card.hpp"

namespace gridscope::ui {
namespace {

constexpr double sidebar_width = 430;
constexpr double inspector_height = 164;
constexpr double margin = 28;
constexpr double seconds_until_slow = 0.25;

/// Everything grows with the window, which is what a projector needs and also serves a dense display.
double unit_for(const ImVec2& window) {
  const double fitting = std::min(window.x / 1200.0, window.y / 900.0);
  return std::max(0.6, std::floor(fitting * 20) / 20);
}

}  // namespace

Screen::Screen(const Opening& opening, std::function<void()> wake)
    : workspace_{.scene = opening.document.scene,
                 .view = opening.document.view,
                 .figure = opening.document.figure,
                 .note = opening.document.note,
                 .file = opening.file},
      files_(workspace_, opening.engine, opening.resume),
      asked_for_(workspace_.scene),
      pipeline_(opening.engine, std::move(wake)) {
  pipeline_.show(asked_for_);
}

std::optional<Focus> Screen::focus() const {
  if (!workspace_.results.picture) return std::nullopt;
  return focus_on(*workspace_.results.picture, workspace_.hovered ? workspace_.hovered : workspace_.view.selected);
}

void Screen::frame() {
  const Theme& theme = widgets_.theme = theme_named(workspace_.figure.theme);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const double unit = unit_for(window);
  apply_style(theme, unit);
  painter_.begin_frame(theme, unit);
  widgets_.boxes.clear();
  workspace_.results = pipeline_.poll();
  keep_picture_while_typing();
  if (workspace_.results.settled) settled_at_ = ImGui::GetTime();

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(window);
  ImGui::Begin("gridscope", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  const Point size = painter_.units(window);
  Box main{0, 0, size.x, size.y};
  const Box side = main.cut_left(sidebar_width);
  const Box bar = main.cut_top(bar_height);

  const bool key_pressed = ImGui::GetIO().InputQueueCharacters.Size > 0 || ImGui::IsKeyPressed(ImGuiKey_Escape);
  if (key_pressed || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) workspace_.notice = {};
  if (!ImGui::IsPopupOpen("question")) {
    handle_keys(workspace_);
    handle_file_keys(workspace_);
  }
  workspace_.exporting ? export_panel_.preview(widgets_, workspace_, main) : show_picture(main);
  if (const std::optional<Problem> problem = workspace_.problem()) problem_card(widgets_, workspace_, *problem, main);
  toolbar_.show(widgets_, workspace_, bar, ImGui::GetTime() - settled_at_ > seconds_until_slow);
  sidebar_.show(widgets_, workspace_, side, story_);
  if (workspace_.exporting)
    export_panel_.controls(widgets_, workspace_, {side.left + 18, bar.bottom + 12, side.right - 18, side.bottom});
  for (const Box& rule : {Box{0, bar.bottom - 1, size.x, bar.bottom}, Box{side.right, 0, side.right + 1, size.y}}) {
    painter_.paint(Rect{.box = rule, .fill = theme.rule});
  }
  files_.update(widgets_, main, !ImGui::IsAnyItemActive() && !canvas_.moving());
  show_notice(widgets_, workspace_, main);
  ImGui::End();
  painter_.end_frame();
  ask_pipeline();
}

void Screen::show_picture(Box stage) {
  const Box inspector = stage.cut_bottom(inspector_height);
  canvas_.show(widgets_, workspace_, {stage.left + margin, stage.top + 16, stage.right - margin, stage.bottom - 10});
  if (const std::optional<Focus> shown = focus()) story_ = story_of(*workspace_.results.picture, *shown);
  widgets_.draw([&](Pen& pen) {
    pen.add(Rect{.box = {inspector.left, inspector.top, inspector.right, inspector.top + 1}, .fill = pen.theme.rule});
    draw_inspector(pen, story_,
                   {inspector.left + margin, inspector.top + 12, inspector.right - margin, inspector.bottom - 12});
  });
}

void Screen::keep_picture_while_typing() {
  std::shared_ptr<const Picture>& picture = workspace_.results.picture;
  const bool wrong = workspace_.problem().has_value();
  if (!workspace_.drafts.empty() && !before_typing_) before_typing_ = picture;
  if (workspace_.drafts.empty() && !wrong) before_typing_.reset();
  if (wrong && before_typing_) picture = before_typing_;
}

void Screen::ask_pipeline() {
  if (workspace_.scene != asked_for_) {
    asked_for_ = workspace_.scene;
    pipeline_.show(asked_for_);
  } else if (const std::optional<Focus> shown = focus()) {
    const Picture& picture = *workspace_.results.picture;
    std::vector<Count> blocks =
        workspace_.exporting ? export_panel_.page().wanted_blocks : canvas_.layout().wanted_blocks;
    if (shown->thread) blocks.push_back(picture.launch().block_of(*shown->thread));
    pipeline_.want_detail(picture, std::move(blocks));
  }
  workspace_.results.settled = workspace_.results.settled && pipeline_.poll().settled;
}

}  // namespace gridscope::ui
