#include "app/ui/widgets/widgets.hpp"

#include <imgui_stdlib.h>

namespace gridscope::ui {
namespace {

constexpr double corner = 7;
constexpr double chip_text = 13.5;

ImVec4 as_floats(const Colour& colour) { return ImGui::ColorConvertU32ToFloat4(packed(colour)); }

bool hovered() {
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  return ImGui::IsItemHovered();
}

int note_step(ImGuiInputTextCallbackData* data) {
  *static_cast<int*>(data->UserData) = data->EventKey == ImGuiKey_UpArrow ? 1 : -1;
  return 0;
}

}  // namespace

void apply_style(const Theme& theme, double unit) {
  ImGuiStyle style;
  ImGui::StyleColorsLight(&style);
  style.WindowPadding = {0, 0};
  style.ItemSpacing = {0, 0};
  style.PopupRounding = corner;
  style.ScrollbarSize = 9;
  style.ScaleAllSizes(static_cast<float>(unit));
  style.WindowBorderSize = 0;
  style.PopupBorderSize = 1;
  style.Colors[ImGuiCol_Text] = style.Colors[ImGuiCol_InputTextCursor] = as_floats(theme.ink);
  style.Colors[ImGuiCol_TextDisabled] = as_floats(theme.muted);
  style.Colors[ImGuiCol_TextSelectedBg] = as_floats(theme.accent.faded(0.25));
  style.Colors[ImGuiCol_WindowBg] = style.Colors[ImGuiCol_PopupBg] = as_floats(theme.paper);
  style.Colors[ImGuiCol_Border] = as_floats(theme.muted.faded(0.45));
  style.Colors[ImGuiCol_FrameBg] = style.Colors[ImGuiCol_ScrollbarBg] = style.Colors[ImGuiCol_NavCursor] = {};
  style.Colors[ImGuiCol_ScrollbarGrab] = as_floats(theme.muted.faded(0.35));
  style.Colors[ImGuiCol_ModalWindowDimBg] = {};
  ImGui::GetStyle() = style;
}

void Widgets::label(const Box& box, const Span& span, Align align, double size) {
  const double x = align == Align::left ? box.left : align == Align::right ? box.right : box.centre().x;
  draw([&](Pen& pen) { pen.text(span, {x, box.centre().y}, pen.size_to_fit({span}, size, box.width()), align); });
}

void Widgets::tooltip(const std::string& text) const {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_DelayNormal) || ImGui::IsItemActive()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, painter.pixels(Point{10, 7}));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, painter.pixels(corner));
  ImGui::PushFont(painter.font(Font::sans), painter.font_size(Font::sans, 14));
  if (ImGui::BeginTooltip()) {
    ImGui::PushTextWrapPos(painter.pixels(420));
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  ImGui::PopFont();
  ImGui::PopStyleVar(2);
}

bool Widgets::area(const std::string& id, const Box& box, int flags) {
  boxes[id] = box;
  ImGui::SetCursorScreenPos(painter.pixels(box.origin()));
  return ImGui::InvisibleButton(id.c_str(),
                                painter.pixels(Point{std::max(box.width(), 1.0), std::max(box.height(), 1.0)}), flags);
}

void Widgets::frame(const Box& box, const Colour& border, double width) {
  painter.paint(Rect{box, theme.paper, {border, width}, corner});
}

bool Widgets::button(const std::string& id, const Box& box, const std::string& text, bool primary) {
  const bool clicked = area(id, box);
  frame(box, hovered() ? theme.accent : theme.rule);
  if (primary) painter.paint(Rect{.box = box, .fill = theme.accent.faded(hovered() ? 0.88 : 1), .radius = corner});
  label(box.grown(-4), {text, primary ? Font::sans_bold : Font::sans, primary ? theme.paper : theme.ink}, Align::centre,
        14);
  return clicked;
}

bool Widgets::chip(const std::string& id, const Box& box, const std::string& text, bool on) {
  const bool clicked = area(id, box);
  frame(box, hovered() || on ? theme.accent : theme.rule);
  if (on) painter.paint(Rect{.box = box, .fill = theme.accent.faded(0.1), .radius = corner});
  label(box.grown(-4), {text, Font::sans, on ? theme.accent : theme.ink}, Align::centre, chip_text);
  return clicked;
}

double Widgets::chip_width(const std::string& text) const { return fonts.width(text, Font::sans, chip_text) + 18; }

bool Widgets::opener(const std::string& id, const Box& box, const Span& shown) {
  const bool clicked = area(id, box);
  frame(box, hovered() || ImGui::IsPopupOpen(id.c_str()) ? theme.accent : theme.rule);
  const Box room{box.left + 10, box.top, box.right - 26, box.bottom};
  draw([&](Pen& pen) {
    const double size = std::max(pen.size_to_fit({shown}, control_text, room.width()), 12.0);
    pen.text(pen.shortened(shown, size, room.width() + 0.1), {room.left, room.centre().y}, size);
  });
  const Point tip{box.right - 15, box.centre().y + 2.5};
  painter.paint(Path{{tip + Point{-5, -5}, tip, tip + Point{5, -5}}, {theme.muted, 1.6}});
  return clicked;
}

bool Widgets::toggle(const std::string& id, const Box& box, bool on) {
  const bool clicked = area(id, box);
  const Box track = Box::around({box.right - 21, box.centre().y}, 42, 23);
  const Colour colour = on ? theme.accent : theme.muted.faded(0.5);
  painter.paint(Rect{.box = track, .fill = colour.faded(colour.alpha * (hovered() ? 0.85 : 1)), .radius = 12});
  const Point knob{on ? track.right - 11.5 : track.left + 11.5, track.centre().y};
  painter.paint(Rect{.box = Box::around(knob, 17, 17), .fill = theme.paper, .radius = 9});
  return clicked;
}

std::optional<int> Widgets::segments(const std::string& id, const Box& box, std::span<const std::string> names,
                                     int current) {
  std::optional<int> chosen;
  painter.paint(Rect{.box = box, .fill = theme.rule.faded(0.6), .radius = corner});
  Box rest = box.grown(-2);
  double spare = rest.width();
  for (const std::string& name : names) spare -= fonts.width(name, Font::sans_bold, 14);
  for (int i = 0; i < std::ssize(names); ++i) {
    const Box part = rest.cut_left(fonts.width(names[i], Font::sans_bold, 14) + spare / real(std::ssize(names)));
    if (area(id + "." + names[i], part) && i != current) chosen = i;
    if (i == current) painter.paint(Rect{.box = part, .fill = theme.paper, .radius = corner - 2});
    const Colour colour = i == current || hovered() ? theme.ink : theme.muted;
    label(part, {names[i], i == current ? Font::sans_bold : Font::sans, colour}, Align::centre, 14);
  }
  return chosen;
}

std::optional<int> Widgets::menu(const std::string& id, const Box& box, const Span& shown,
                                 std::span<const MenuItem> items, int current) {
  if (opener(id, box, shown)) ImGui::OpenPopup(id.c_str());

  double width = box.width();
  for (const MenuItem& item : items) {
    width = std::max(width, fonts.width(item.label.text, item.label.font, control_text) +
                                fonts.width(item.remark, Font::mono, control_text) + 56);
  }
  // A long list goes upwards, and then closer together, to stay in the window.
  const double window = painter.units(ImGui::GetIO().DisplaySize).y;
  const double height = std::min(8 + control_height * real(std::ssize(items)), window - 8);
  const double top = std::min(box.bottom + 4, window - 4 - height);
  const Box list{box.left, top, box.left + width, top + height};
  ImGui::SetNextWindowPos(painter.pixels(list.origin()));
  ImGui::SetNextWindowSize(painter.pixels(list.size()));
  if (!ImGui::BeginPopup(id.c_str(), ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoMove)) return std::nullopt;
  std::optional<int> chosen;
  Box rows = list.grown(-4);
  for (int i = 0; i < std::ssize(items); ++i) {
    const Box row = rows.cut_top((height - 8) / real(std::ssize(items)));
    const MenuItem& item = items[i];
    if (area(id + "." + std::to_string(i), row) && item.enabled) chosen = i;
    const double tint = item.enabled && hovered() ? 0.14 : i == current ? 0.07 : 0;
    painter.paint(Rect{.box = row, .fill = theme.accent.faded(tint), .radius = corner - 2});
    const Box text{row.left + 8, row.top, row.right - 8, row.bottom};
    label(text, {item.label.text, item.label.font, item.enabled ? item.label.colour : theme.muted.faded(0.6)});
    label(text, {item.remark, Font::mono_bold, theme.accent}, Align::right);
  }
  if (chosen || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

std::optional<double> Widgets::slider(const std::string& id, const Box& box, double position) {
  constexpr double knob = 17;
  area(id, box);
  const Interval track{box.left + knob / 2, box.right - knob / 2};
  const Point centre{std::lerp(track.from, track.to, std::clamp(position, 0.0, 1.0)), box.centre().y};
  painter.paint(Rect{.box = {track.from, centre.y - 2, track.to, centre.y + 2}, .fill = theme.rule, .radius = 2});
  painter.paint(Rect{.box = {track.from, centre.y - 2, centre.x, centre.y + 2}, .fill = theme.accent, .radius = 2});
  if (hovered() || ImGui::IsItemFocused()) {
    painter.paint(
        Rect{.box = Box::around(centre, knob + 9, knob + 9), .fill = theme.accent.faded(0.14), .radius = knob});
  }
  painter.paint(Rect{Box::around(centre, knob, knob), theme.paper, {theme.accent, 2}, knob / 2});
  // Taking hold of the knob does not move it.
  const double pressed_at = painter.units(ImGui::GetIO().MouseClickedPos[0]).x;
  const bool resting_on_knob =
      ImGui::GetIO().MouseDragMaxDistanceSqr[0] < 4 && std::abs(pressed_at - centre.x) <= knob / 2;
  if (!ImGui::IsItemActive() || resting_on_knob) return std::nullopt;
  return std::clamp((painter.units(ImGui::GetMousePos()).x - track.from) / track.length(), 0.0, 1.0);
}

TextEdit Widgets::text_field(const std::string& id, const Box& box, std::string& text, bool wrong, const char* hint) {
  boxes[id] = box;
  painter.paint(Rect{.box = box, .fill = wrong ? theme.illegal.pale : theme.paper, .radius = corner});
  // A number with a digit out of sight reads as another number, so a long one gets smaller type.
  const bool is_number = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  const double fitting = is_number ? (box.width() - 14) / fonts.width(text, Font::mono, 1) : 14;
  const float size = painter.font_size(Font::mono, std::clamp(std::floor(fitting), 9.0, 14.0));
  // ImGui centres the line, in which digits sit low.
  ImGui::SetCursorScreenPos(painter.pixels(box.origin() - Point{0, 1}));
  ImGui::SetNextItemWidth(painter.pixels(box.width()));
  ImGui::PushFont(painter.font(Font::mono), size);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {painter.pixels(8), std::round((painter.pixels(box.height()) - size) / 2)});
  TextEdit edit;
  edit.changed = ImGui::InputTextWithHint(("##" + id).c_str(), hint, &text,
                                          ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CallbackHistory,
                                          note_step, &edit.step);
  ImGui::PopStyleVar();
  ImGui::PopFont();
  edit.active = ImGui::IsItemActive();
  edit.entered =
      ImGui::IsItemDeactivated() && (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter));
  const Colour border = wrong ? theme.illegal.strong : edit.active ? theme.accent : theme.rule;
  painter.paint(Rect{.box = box, .stroke = {border, wrong || edit.active ? 1.5 : 1}, .radius = corner});
  return edit;
}

std::optional<bool> Widgets::question(const std::string& title, const Box& box, std::string& text) {
  if (!ImGui::IsPopupOpen("question")) ImGui::OpenPopup("question");
  ImGui::SetNextWindowPos(painter.pixels(box.origin()));
  ImGui::SetNextWindowSize(painter.pixels(box.size()));
  if (!ImGui::BeginPopupModal("question", nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground))
    return std::nullopt;
  frame(box.grown(-2), theme.accent, 1.5);
  Box rest = box.grown(-18);
  label(rest.cut_top(24), {title, Font::sans_bold, theme.ink}, Align::left, 17);
  Box row = rest.cut_bottom(control_height + 4);
  std::optional<bool> answer;
  if (button("cancel", row.cut_right(80), "Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape)) answer = false;
  row.right -= 8;
  if (button("confirm", row.cut_right(64), "OK", true)) answer = true;
  row.right -= 8;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  if (text_field("answer", row, text, false).entered) answer = true;
  if (answer) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return answer;
}

}  // namespace gridscope::ui
