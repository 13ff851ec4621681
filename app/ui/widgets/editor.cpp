#include "app/ui/widgets/editor.hpp"

#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/base/words.hpp"
#include "app/figure/parts/listing.hpp"
#include "app/source/pasted_text.hpp"

namespace gridscope::ui {
namespace {

constexpr double largest_type = 13.6;
constexpr double smallest_type = 12;
constexpr double scrollbar = 11;
constexpr double padding = 8;
constexpr std::size_t longest_text = std::size_t{1} << 20;
constexpr const char* input_id = "##source";

double gutter_width(Count lines) { return 16 + 7.4 * real(std::max<Count>(std::ssize(std::to_string(lines)), 2)); }

Count line_count(std::string_view text) { return std::ranges::count(text, '\n') + 1; }

/// Where the part of `after` that differs from `before` ends.
int end_of_change(std::string_view before, std::string_view after) {
  const auto start = std::ranges::mismatch(before, after).in2 - after.begin();
  const auto tail = std::mismatch(before.rbegin(), before.rend() - start, after.rbegin(), after.rend() - start).second;
  return static_cast<int>(after.rend() - tail);
}

Count kernels_in(std::string_view text) {
  Count count = 0;
  for (std::size_t at = text.find("__global__"); at != text.npos; at = text.find("__global__", at + 1)) ++count;
  return count;
}

/// A new line starts under the last, and a tab is two spaces. Moves the cursor along.
void indent(std::string& text, int& cursor) {
  if (cursor > 0 && text[cursor - 1] == '\t') text.replace(cursor++ - 1, 1, "  ");
  if (cursor < 2 || text[cursor - 1] != '\n') return;
  const std::size_t start = text.rfind('\n', cursor - 2) + 1;
  const std::string lead =
      text.substr(start, text.find_first_not_of(" \t", start) - start) + (text[cursor - 2] == '{' ? "  " : "");
  text.insert(cursor, lead);
  cursor += static_cast<int>(lead.size());
}

}  // namespace

double Editor::width_of(const Painter& painter, std::string_view text) const {
  const float size = painter.font_size(Font::mono, type_size_);
  return painter.units(painter.font(Font::mono)->CalcTextSizeA(size, FLT_MAX, 0, text.begin(), text.end())).x;
}

double Editor::fit(const Painter& painter, const std::string& text, double width) {
  const double room = width - gutter_width(line_count(text)) - 2 * padding - scrollbar - 2;
  if (!active_) {
    for (type_size_ = largest_type; type_size_ > smallest_type && width_of(painter, text) > room;) type_size_ -= 0.8;
  }
  line_height_ = painter.units({0, painter.font_size(Font::mono, type_size_)}).y;
  return real(line_count(text)) * line_height_ + 2 * padding + 3 + (width_of(painter, text) > room ? scrollbar : 0);
}

std::optional<Editor::Edit> Editor::show(Widgets& widgets, const Box& box, const std::string& text,
                                         const LineMarks& marks) {
  Painter& painter = widgets.painter;
  widgets.boxes["editor"] = box;
  painter.paint(Rect{box, widgets.theme.paper, {active_ ? widgets.theme.accent : widgets.theme.rule}, 8});
  Box view = box.grown(-1);
  const Box gutter = view.cut_left(gutter_width(line_count(text)));

  ImGui::SetCursorScreenPos(painter.pixels(view.origin()));
  ImGui::BeginChild("editor", painter.pixels(view.size()), 0, ImGuiWindowFlags_HorizontalScrollbar);
  const Point origin = painter.units(ImGui::GetCursorScreenPos());
  const Point least = view.size() - Point{scrollbar, scrollbar};
  view.right = painter.units(ImGui::GetCurrentWindow()->InnerRect.Max).x;
  view.bottom = painter.units(ImGui::GetCurrentWindow()->InnerRect.Max).y;
  // As large as its text, so that it never scrolls by itself.
  const Point size{std::max(width_of(painter, text) + 2 * padding, least.x),
                   std::max(real(line_count(text)) * line_height_ + 2 * padding, least.y)};
  std::optional<Edit> edit = take_input(widgets, {origin.x, origin.y, origin.x + size.x, origin.y + size.y}, text);
  const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows);

  const std::string& shown = edit ? edit->text : text;
  if (shown != coloured_ || ink_ != widgets.theme.keyword || lines_.empty()) lines_ = highlighted(shown, widgets.theme);
  coloured_ = shown;
  ink_ = widgets.theme.keyword;
  const Point corner =
      painter.units({std::floor(painter.pixels(origin.x + padding)), std::floor(painter.pixels(origin.y + padding))});
  pointed_line_ = hovered   ? static_cast<int>((painter.units(ImGui::GetMousePos()).y - corner.y) / line_height_) + 1
                  : active_ ? static_cast<int>(line_count(std::string_view(shown).substr(0, cursor_)))
                            : 0;
  paint_lines(widgets, view, corner, marks);
  follow_cursor(widgets, view, shown);
  ImGui::EndChild();
  paint_gutter(widgets, {gutter.left, gutter.top, gutter.right, view.bottom}, corner.y, marks);
  if (const auto alert = marks.alerts.find(pointed_line_); hovered && !active_ && alert != marks.alerts.end())
    widgets.tooltip(alert->second.text);
  return edit;
}

std::optional<Editor::Edit> Editor::take_input(Widgets& widgets, const Box& area, const std::string& text) {
  const Painter& painter = widgets.painter;
  const ImGuiID id = ImGui::GetID(input_id);
  const auto reload = [&](const std::string& contents, int cursor) {
    buffer_ = contents;
    cursor_ = cursor;
    if (ImGuiInputTextState* state = ImGui::GetInputTextState(id)) {
      state->WantReloadUserBuf = true;
      state->ReloadSelectionStart = state->ReloadSelectionEnd = cursor;
    }
  };
  if (buffer_ != text) reload(text, end_of_change(buffer_, text));
  // ImGui would take Escape to mean that all the typing is to be thrown away.
  if (ImGui::GetActiveID() == id && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();

  ImGui::PushFont(painter.font(Font::mono), painter.font_size(Font::mono, type_size_));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {std::floor(painter.pixels(padding)), std::floor(painter.pixels(padding))});
  ImGui::PushStyleVar(ImGuiStyleVar_ScrollbarSize, 0.01F);
  ImGui::PushStyleColor(ImGuiCol_Text, 0);
  ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, true);
  const bool changed = ImGui::InputTextMultiline(
      input_id, &buffer_, painter.pixels(area.size()),
      ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoUndoRedo | ImGuiInputTextFlags_NoHorizontalScroll);
  ImGui::PopItemFlag();
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  ImGui::PopFont();

  const ImGuiInputTextState* state = ImGui::GetInputTextState(id);
  const bool was_active = std::exchange(active_, ImGui::GetActiveID() == id);
  if (active_ && state != nullptr) cursor_ = state->GetCursorPos();
  if (!was_active) followed_cursor_ = cursor_;
  if (!changed || buffer_ == text) return std::nullopt;
  if (buffer_.size() > longest_text) return Edit{text, "That would make the source longer than 1 MiB."};

  Edit edit{buffer_};
  int cursor = std::min(cursor_, static_cast<int>(buffer_.size()));
  if (buffer_.size() == text.size() + 1) indent(edit.text, cursor);
  const bool pasted = ImGui::IsKeyPressed(ImGuiKey_V) ? ImGui::GetIO().KeyCtrl : ImGui::IsKeyPressed(ImGuiKey_Insert);
  if (const char* clipboard = pasted ? ImGui::GetClipboardText() : nullptr) {
    Cleaned cleaned = cleaned_source(edit.text);
    cursor = std::max(cursor + static_cast<int>(cleaned.text.size()) - static_cast<int>(edit.text.size()), 0);
    edit = {std::move(cleaned.text), std::move(cleaned.note),
            kernels_in(clipboard) > 0 && kernels_in(clipboard) == kernels_in(buffer_)};
  }
  if (edit.text != buffer_) reload(edit.text, cursor);
  return edit;
}

void Editor::follow_cursor(const Widgets& widgets, const Box& view, const std::string& text) {
  const Painter& painter = widgets.painter;
  if (const int line = to_reveal_ == 0 ? std::exchange(to_keep_, 0) : 0; line > 0) {
    const double top = painter.units({0, ImGui::GetScrollY()}).y;
    const double y = line * line_height_;
    ImGui::SetScrollY(
        painter.pixels(std::min(std::max(top, y + 2 * line_height_ - view.height()), y - 2 * line_height_)));
  }
  if (const int line = std::exchange(to_reveal_, 0); line > 0) {
    const double top = painter.units({0, ImGui::GetScrollY()}).y;
    const double y = line * line_height_;
    if (y < top + 2 * line_height_ || y > top + view.height() * 0.7)
      ImGui::SetScrollY(painter.pixels(y - 2 * line_height_));
    ImGui::SetScrollX(0);
    followed_cursor_ = cursor_;
  }
  if (!active_ || std::exchange(followed_cursor_, cursor_) == cursor_) return;
  const std::string_view before = std::string_view(text).substr(0, cursor_);
  const Point at{width_of(painter, before.substr(before.rfind('\n') + 1)), real(line_count(before) - 1) * line_height_};
  const Point scroll = painter.units({ImGui::GetScrollX(), ImGui::GetScrollY()});
  ImGui::SetScrollX(painter.pixels(std::max(std::min(scroll.x, at.x - padding), at.x + 4 * padding - view.width())));
  ImGui::SetScrollY(
      painter.pixels(std::max(std::min(scroll.y, at.y), at.y + line_height_ + 2 * padding - view.height())));
}

Range Editor::lines_in_view(const Box& view, double top) const {
  return {std::max<Count>(static_cast<Count>((view.top - top) / line_height_), 0),
          std::min(static_cast<Count>((view.bottom - top) / line_height_) + 1, std::ssize(lines_))};
}

void Editor::paint_lines(Widgets& widgets, const Box& view, const Point& origin, const LineMarks& marks) const {
  widgets.draw([&](Pen& pen) {
    const auto [first, end] = lines_in_view(view, origin.y);
    for (Count i = first; i < end; ++i) {
      const int line = static_cast<int>(i) + 1;
      const Box row{view.left, origin.y + real(i) * line_height_, view.right, origin.y + real(i + 1) * line_height_};
      if (line == marks.linked) pen.add(Rect{.box = row, .fill = pen.theme.accent.faded(0.12)});
      if (const auto note = marks.notes.find(line); note != marks.notes.end()) {
        double used = origin.x - view.left;
        for (const Span& span : lines_[i]) used += width_of(widgets.painter, span.text);
        draw_line_note(pen, note->second, row, std::min(used, row.width()), type_size_);
      }
      pen.add(Text{lines_[i], {origin.x, row.centre().y + 0.6}, type_size_});
    }
  });
}

void Editor::paint_gutter(Widgets& widgets, const Box& gutter, double top, const LineMarks& marks) const {
  widgets.draw([&](Pen& pen) {
    pen.add(Clip{gutter});
    const auto [first, end] = lines_in_view(gutter, top);
    for (Count i = first; i < end; ++i) {
      const double y = top + (real(i) + 0.5) * line_height_ + 0.6;
      const auto alert = marks.alerts.find(static_cast<int>(i) + 1);
      const bool alerted = alert != marks.alerts.end();
      const Colour colour = alerted ? pen.theme.of(alert->second.tone) : pen.theme.muted.faded(0.7);
      if (alerted) pen.add(Rect{.box = Box::around({gutter.left + 8, y}, 7, 7), .fill = colour, .radius = 4});
      pen.text({std::to_string(i + 1), alerted ? Font::mono_bold : Font::mono, colour}, {gutter.right - 1, y}, 12,
               Align::right);
    }
    pen.add(Clip{});
  });
}

}  // namespace gridscope::ui
