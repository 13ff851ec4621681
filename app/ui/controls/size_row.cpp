#include "app/ui/controls/size_row.hpp"

#include <imgui_internal.h>

#include "app/scene/edit/edits.hpp"
#include "app/scene/sizes.hpp"

namespace gridscope::ui {
namespace {

using Stops = std::vector<Count>;

/// Returns the position of each stop, from 0 to 1. On a logarithmic scale, 31 and 32 would be too close to pick. With
/// equal distances, the small numbers would be crowded into the corner. This scale lies between the two.
std::vector<double> positions_of(const Stops& stops) {
  std::vector<double> positions = {0};
  for (std::size_t i = 1; i < stops.size(); ++i) {
    positions.push_back(positions.back() + std::pow(std::log(real(stops[i]) / real(stops[i - 1])), 0.7));
  }
  for (double& position : positions) position /= positions.back();
  return positions;
}

/// A value between two stops gets a position between theirs.
double position_of(const Stops& stops, Count value) {
  const auto above = std::ranges::upper_bound(stops, value);
  if (above == stops.begin() || above == stops.end()) return above == stops.begin() ? 0 : 1;
  const std::vector<double> positions = positions_of(stops);
  const auto index = above - stops.begin();
  return std::lerp(positions[index - 1], positions[index], real(value - above[-1]) / real(above[0] - above[-1]));
}

Count stop_nearest(const Stops& stops, double position) {
  const std::vector<double> positions = positions_of(stops);
  return stops[std::ranges::min_element(positions, {}, [&](double each) { return std::abs(each - position); }) -
               positions.begin()];
}

int arrow_step() {
  const auto pressed = [](ImGuiKey a, ImGuiKey b) { return ImGui::IsKeyPressed(a) || ImGui::IsKeyPressed(b) ? 1 : 0; };
  return pressed(ImGuiKey_RightArrow, ImGuiKey_UpArrow) - pressed(ImGuiKey_LeftArrow, ImGuiKey_DownArrow);
}

/// Without a draft, the field's draft is removed.
Edit set_draft(const std::string& id, const std::optional<Draft>& draft) {
  return {[=](Workspace& next) {
    next.drafts.erase(id);
    if (draft) next.drafts.emplace(id, *draft);
  }};
}

std::optional<Count> number_field(const Context& context, const SizeRow& row, const Stops& stops, const Box& box) {
  const auto& drafts = context.workspace.drafts;
  const std::optional<Draft> before = drafts.contains(row.id) ? std::optional(drafts.at(row.id)) : std::nullopt;
  Draft draft = before.value_or(Draft{std::to_string(row.value)});
  const FieldInput edit =
      context.widgets.text_field(row.id, box, draft.text, {.wrong = row.blamed || !draft.error.empty()});
  std::optional<Count> value;
  if (edit.step != 0) {
    value = stepped(stops, row.value, edit.step);
    draft = {std::to_string(*value)};
    if (ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetItemID())) state->ReloadUserBufAndSelectAll();
  } else if (edit.changed) {
    try {
      value = parse_count(draft.text);
      draft.error.clear();
    } catch (const Error& error) {
      draft.error = error.what();
    }
  }
  const std::optional<Draft> after = edit.active || !draft.error.empty() ? std::optional(draft) : std::nullopt;
  if (after != before) context.send(set_draft(row.id, after));
  return value;
}

}  // namespace

Count stepped(const Stops& stops, Count value, int step) {
  if (!ImGui::GetIO().KeyShift) return std::clamp<Count>(value, 1 - step, std::numeric_limits<Count>::max() - 1) + step;
  const auto next = step > 0 ? std::ranges::upper_bound(stops, value) : std::ranges::lower_bound(stops, value);
  if (step > 0) return next == stops.end() ? value : *next;
  return next == stops.begin() ? value : next[-1];
}

std::optional<Count> size_row(const Context& context, const SizeRow& row, Box box) {
  const auto& [widgets, workspace, input, send] = context;
  const Stops stops = slider_stops(row.limit);
  widgets.label(box.cut_left(row_name_width), {row.name, Font::mono, widgets.theme.ink});
  const Box field = take_right(box, number_field_width, control_gap);

  std::optional<Count> value;
  if (const std::optional<double> position = widgets.slider(row.id + ".slider", box, position_of(stops, row.value)))
    value = stop_nearest(stops, *position);
  input.dragging_slider = input.dragging_slider || ImGui::IsItemActive();
  input.slider_has_keys = input.slider_has_keys || ImGui::IsItemFocused();
  if (const int step = ImGui::IsItemFocused() ? arrow_step() : 0; step != 0) value = stepped(stops, row.value, step);

  const std::optional<Count> typed = number_field(context, row, stops, field);
  if (value && workspace.drafts.contains(row.id)) send(set_draft(row.id, std::nullopt));
  if (typed) value = typed;
  return value == row.value ? std::nullopt : value;
}

}  // namespace gridscope::ui
