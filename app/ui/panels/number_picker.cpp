#include "app/ui/panels/number_picker.hpp"

namespace gridscope::ui {

void pick_number(const Context& context, const std::vector<ShownNumber>& numbers) {
  const auto& [widgets, workspace, input, send] = context;
  const Point pointer = widgets.painter.units(ImGui::GetIO().MousePos);
  for (const auto& [number, box] : numbers) {
    const Box target = box.grown(tiny_gap);
    widgets.boxes.emplace("number." + number.text, target);
    widgets.fill(target, widgets.theme.accent.faded(target.contains(pointer) ? 2 * strong_tint : faint_tint), tiny_gap);
    if (!target.contains(pointer) || !ImGui::IsMouseReleased(ImGuiMouseButton_Left)) continue;
    send(Edit{[asked = number](Workspace& next) {
      next.view.question = Question::number;
      next.view.asked = asked;
    }});
  }
}

}  // namespace gridscope::ui
