#include "app/ui/widgets/widgets.hpp"

#include <imgui_stdlib.h>

namespace gridscope::ui {
namespace {

constexpr double knob_size = 17;
constexpr double inner_radius = control_radius - 2;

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
  style.PopupRounding = control_radius;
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
  constexpr double widest = 420;
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_DelayNormal) || ImGui::IsItemActive()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, painter.pixels(Point{control_gap, control_radius}));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, painter.pixels(control_radius));
  ImGui::PushFont(painter.font(Font::sans), painter.font_size(Font::sans, body_text));
  if (ImGui::BeginTooltip()) {
    ImGui::PushTextWrapPos(painter.pixels(widest));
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

Point Widgets::begin_child(const char* id, const Box& box, int flags) const {
  ImGui::SetCursorScreenPos(painter.pixels(box.origin()));
  ImGui::BeginChild(id, painter.pixels(box.size()), 0, flags);
  return painter.units(ImGui::GetCursorScreenPos());
}

void Widgets::place_next_window(const Box& box) const {
  ImGui::SetNextWindowPos(painter.pixels(box.origin()));
  ImGui::SetNextWindowSize(painter.pixels(box.size()));
}

void Widgets::frame(const Box& box, const Colour& border) {
  painter.paint(Rect{box, theme.paper, {border}, control_radius});
}

bool Widgets::button(const std::string& id, const Box& box, const std::string& text, Emphasis emphasis) {
  const bool primary = emphasis == Emphasis::primary;
  const bool clicked = area(id, box);
  frame(box, hovered() ? theme.accent : theme.rule);
  if (primary) fill(box, theme.accent.faded(hovered() ? 0.88 : 1), control_radius);
  label(box.grown(-tiny_gap), {text, primary ? Font::sans_bold : Font::sans, primary ? theme.paper : theme.ink},
        Align::centre, body_text);
  return clicked;
}

double Widgets::button_width_for(const std::string& text) const {
  constexpr double room_beside_text = 26;
  return fonts.width(text, Font::sans_bold, body_text) + room_beside_text;
}

bool Widgets::chip(const std::string& id, const Box& box, const std::string& text, bool on) {
  const bool clicked = area(id, box);
  frame(box, hovered() || on ? theme.accent : theme.rule);
  if (on) fill(box, theme.accent.faded(0.1), control_radius);
  label(box.grown(-tiny_gap), {text, Font::sans, on ? theme.accent : theme.ink}, Align::centre, small_text);
  return clicked;
}

double Widgets::chip_width(const std::string& text) const {
  return fonts.width(text, Font::sans, small_text) + 2 * (tiny_gap + chip_gap);
}

bool Widgets::opener(const std::string& id, const Box& box, const Span& shown) {
  const bool clicked = area(id, box);
  frame(box, hovered() || ImGui::IsPopupOpen(id.c_str()) ? theme.accent : theme.rule);
  constexpr double arrow_room = 26;
  constexpr double arm = 5;
  const Box room{box.left + control_gap, box.top, box.right - arrow_room, box.bottom};
  draw([&](Pen& pen) {
    const double size = std::max(pen.size_to_fit({shown}, control_text, room.width()), tiny_text);
    pen.text(pen.shortened(shown, size, room.width() + 0.1), {room.left, room.centre().y}, size);
  });
  const Point tip{box.right - control_gap - arm, box.centre().y + arm / 2};
  painter.paint(Path{{tip + Point{-arm, -arm}, tip, tip + Point{arm, -arm}}, {theme.muted, 1.6}});
  return clicked;
}

bool Widgets::toggle(const std::string& id, const Box& box, bool on) {
  const bool clicked = area(id, box);
  constexpr Point size{42, 23};
  const Box track = Box::around({box.right - size.x / 2, box.centre().y}, size.x, size.y);
  const Colour colour = on ? theme.accent : theme.muted.faded(0.5);
  fill(track, colour.faded(colour.alpha * (hovered() ? 0.85 : 1)), std::ceil(size.y / 2));
  const Point knob{on ? track.right - size.y / 2 : track.left + size.y / 2, track.centre().y};
  fill(Box::around(knob, knob_size, knob_size), theme.paper, std::ceil(knob_size / 2));
  return clicked;
}

std::optional<int> Widgets::segments(const std::string& id, const Box& box, std::span<const std::string> names,
                                     int current) {
  std::optional<int> chosen;
  fill(box, theme.rule.faded(0.6), control_radius);
  Box rest = box.grown(-2);
  double spare = rest.width();
  for (const std::string& name : names) spare -= fonts.width(name, Font::sans_bold, body_text);
  for (int i = 0; i < std::ssize(names); ++i) {
    const Box part = rest.cut_left(fonts.width(names[i], Font::sans_bold, body_text) + spare / real(std::ssize(names)));
    if (area(id + "." + names[i], part) && i != current) chosen = i;
    if (i == current) fill(part, theme.paper, inner_radius);
    const Colour colour = i == current || hovered() ? theme.ink : theme.muted;
    label(part, {names[i], i == current ? Font::sans_bold : Font::sans, colour}, Align::centre, body_text);
  }
  return chosen;
}

std::optional<int> Widgets::menu(const std::string& id, const Box& box, const Span& shown,
                                 std::span<const MenuItem> items, int current) {
  if (opener(id, box, shown)) ImGui::OpenPopup(id.c_str());

  double width = box.width();
  for (const MenuItem& item : items) {
    width = std::max(width, fonts.width(item.label.text, item.label.font, control_text) +
                                fonts.width(item.remark, Font::mono, control_text) + 2 * stage_margin);
  }
  // To stay in the window, a long list first moves up, and then gets lower rows.
  const double window = painter.units(ImGui::GetIO().DisplaySize).y;
  const double height = std::min(control_height * real(std::ssize(items)) + 2 * tiny_gap, window - 2 * tiny_gap);
  const double top = std::min(box.bottom + tiny_gap, window - tiny_gap - height);
  const double left = std::min(box.left, painter.units(ImGui::GetIO().DisplaySize).x - tiny_gap - width);
  const Box list{left, top, left + width, top + height};
  place_next_window(list);
  if (!ImGui::BeginPopup(id.c_str(), ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoMove)) return std::nullopt;
  std::optional<int> chosen;
  Box rows = list.grown(-tiny_gap);
  for (int i = 0; i < std::ssize(items); ++i) {
    const Box row = rows.cut_top((height - 2 * tiny_gap) / real(std::ssize(items)));
    const MenuItem& item = items[i];
    if (area(id + "." + std::to_string(i), row) && item.enabled) chosen = i;
    const double tint = item.enabled && hovered() ? strong_tint : i == current ? faint_tint : 0;
    fill(row, theme.accent.faded(tint), inner_radius);
    const Box text = inset(row, button_gap, 0);
    label(text, {item.label.text, item.label.font, item.enabled ? item.label.colour : theme.muted.faded(0.6)});
    label(text, {item.remark, Font::mono_bold, theme.accent}, Align::right);
  }
  if (chosen || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

std::optional<double> Widgets::slider(const std::string& id, const Box& box, double position) {
  constexpr double halo = 26;
  area(id, box);
  const Interval track{box.left + knob_size / 2, box.right - knob_size / 2};
  const Point centre{std::lerp(track.from, track.to, std::clamp(position, 0.0, 1.0)), box.centre().y};
  fill({track.from, centre.y - 2, track.to, centre.y + 2}, theme.rule, 2);
  fill({track.from, centre.y - 2, centre.x, centre.y + 2}, theme.accent, 2);
  if (hovered() || ImGui::IsItemFocused()) {
    fill(Box::around(centre, halo, halo), theme.accent.faded(strong_tint), knob_size);
  }
  painter.paint(Rect{Box::around(centre, knob_size, knob_size), theme.paper, {theme.accent, 2}, knob_size / 2});
  // Taking hold of the knob does not move it.
  const double pressed_at = painter.units(ImGui::GetIO().MouseClickedPos[0]).x;
  const bool resting_on_knob =
      ImGui::GetIO().MouseDragMaxDistanceSqr[0] < 4 && std::abs(pressed_at - centre.x) <= knob_size / 2;
  if (!ImGui::IsItemActive() || resting_on_knob) return std::nullopt;
  return std::clamp((painter.units(ImGui::GetMousePos()).x - track.from) / track.length(), 0.0, 1.0);
}

FieldInput Widgets::text_field(const std::string& id, const Box& box, std::string& text, const FieldStyle& style) {
  constexpr double smallest_digits = 9;
  const auto [wrong, hint] = style;
  boxes[id] = box;
  fill(box, wrong ? theme.illegal.pale : theme.paper, control_radius);
  // A number with a digit out of sight reads as another number, so a long one gets smaller digits.
  const bool is_number = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  const double fitting = is_number ? (box.width() - card_padding) / fonts.width(text, Font::mono, 1) : body_text;
  const float size = painter.font_size(Font::mono, std::clamp(std::floor(fitting), smallest_digits, body_text));
  // ImGui centres the whole line, but digits sit low in it, so the text moves up a little.
  ImGui::SetCursorScreenPos(painter.pixels(box.origin() - Point{0, 1}));
  ImGui::SetNextItemWidth(painter.pixels(box.width()));
  ImGui::PushFont(painter.font(Font::mono), size);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {painter.pixels(button_gap), std::round((painter.pixels(box.height()) - size) / 2)});
  FieldInput edit;
  edit.changed = ImGui::InputTextWithHint(("##" + id).c_str(), hint, &text,
                                          ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CallbackHistory,
                                          note_step, &edit.step);
  ImGui::PopStyleVar();
  ImGui::PopFont();
  edit.active = ImGui::IsItemActive();
  edit.entered =
      ImGui::IsItemDeactivated() && (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter));
  const Colour border = wrong ? theme.illegal.strong : edit.active ? theme.accent : theme.rule;
  painter.paint(
      Rect{.box = box, .stroke = {border, wrong || edit.active ? thick_border : 1}, .radius = control_radius});
  return edit;
}

}  // namespace gridscope::ui
