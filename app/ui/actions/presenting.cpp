#include "app/ui/actions/presenting.hpp"

#include "app/scene/edit/edits.hpp"
#include "app/ui/controls/view_controls.hpp"
#include "app/ui/widgets/size_row.hpp"

namespace gridscope::ui {

void step_presentation(Workspace& workspace, int direction) {
  View& view = workspace.view;
  if (view.kind != ViewKind::mapping && workspace.lecture.empty()) {
    advance_view(workspace, direction);
  } else if (view.question != Question::none && (direction > 0 || workspace.lecture.empty())) {
    view.question = Question::none;
  } else if (workspace.lecture.empty()) {
    constexpr int last = static_cast<int>(Stage::arrows);
    view.stage = static_cast<Stage>(std::clamp(static_cast<int>(view.stage) + direction, 0, last));
  } else if (const Count step = workspace.step + direction; step >= 0 && step < std::ssize(workspace.lecture)) {
    workspace.step = step;
    workspace.show(workspace.lecture[step]);
  }
}

void toggle_sweep(Workspace& workspace, Shape Scene::* part) {
  if (workspace.sweep) return end_sweep(workspace);
  workspace.sweep.emplace(workspace.scene, part);
}

void end_sweep(Workspace& workspace) {
  if (workspace.sweep) workspace.scene = workspace.sweep->start();
  workspace.sweep.reset();
}

void toggle_pin(Workspace& workspace) {
  workspace.pinned =
      workspace.pinned || workspace.problem() ? std::nullopt : std::optional(workspace.document_as_run().scene);
}

void lectern_bar(Widgets& widgets, Workspace& workspace, Box box) {
  const Theme& theme = widgets.theme;
  Scene& scene = workspace.scene;
  widgets.painter.paint(Rect{.box = box, .fill = theme.panel});
  box = Box::around(box.centre(), box.width() - 40, control_height);
  const std::string place =
      workspace.lecture.empty() ? "? keys" : fmt::format("{} / {}", workspace.step + 1, workspace.lecture.size());
  widgets.label(box.cut_right(66), {place, Font::sans, theme.muted}, Align::right);
  if (!scene.guard.empty()) {
    const Box check = box.cut_right(94);
    widgets.label(check, {"check", Font::sans, theme.ink});
    if (widgets.toggle("guard", check, scene.guarded)) scene.guarded = !scene.guarded;
  }
  const double half = box.width() / 2;
  const auto row = [&](const SizeRow& size, Count& target) {
    Box part = box.cut_left(half);
    part.right -= 22;
    target = size_row(widgets, workspace, size, part).value_or(target);
  };
  row({"data.x", std::string(size_name(scene.data.rank, 0)), scene.data.size.x, data_slider_limit(scene.data.rank)},
      scene.data.size.x);
  row({"block.x", "block.x", scene.block.size.x, max_block.x}, scene.block.size.x);
}

}  // namespace gridscope::ui
