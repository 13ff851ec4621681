#include "app/ui/widgets/editor.hpp"

#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/draw/unicode.hpp"
#include "app/figure/parts/listing.hpp"
#include "app/source/cpp_tokens.hpp"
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

/// Returns where the part of `after` that differs from `before` ends.
int end_of_change(std::string_view before, std::string_view after) {
  const auto start = std::ranges::mismatch(before, after).in2 - after.begin();
  const auto tail = std::mismatch(before.rbegin(), before.rend() - start, after.rbegin(), after.rend() - start).second;
  return static_cast<int>(after.rend() - tail);
}

Count kernels_in(std::string_view text) { return std::ranges::count(cpp_tokens(text), "__global__", &CppToken::text); }

/// Indents a new line like the line before it, and turns a tab into two spaces. Moves the cursor along.
void indent(std::string& text, int& cursor) {
  if (cursor > 0 && text[cursor - 1] == '\t') text.replace(cursor++ - 1, 1, "  ");
  if (cursor < 2 || text[cursor - 1] != '\n') return;
  const std::size_t start = text.rfind('\n', cursor - 2) + 1;
  const std::string lead =
      text.substr(start, text.find_first_not_of(" \t", start) - start) + (text[cursor - 2] == '{' ? "  " : "");
  text.insert(cursor, lead);
  cursor += static_cast<int>(lead.size());
}

/// Cleans the bytes that were pasted into `text`. Whether they are in a comment depends on the text around them, so the
/// whole is cleaned, unless that would change the rest.
Cleaned cleaned_paste(std::string_view text, const Range& pasted) {
  const std::string before(text.substr(0, pasted.begin));
  const std::string after(text.substr(pasted.end));
  Cleaned whole = cleaned_source(text);
  if (whole.text.starts_with(before) && std::string_view(whole.text).substr(before.size()).ends_with(after))
    return whole;
  // The empty lines give the note the right line numbers.
  const std::string lines(line_count(before) - 1, '\n');
  const Cleaned part = cleaned_source(lines + std::string(text.substr(pasted.begin, pasted.end - pasted.begin)));
  return {before + part.text.substr(lines.size()) + after, part.note};
}

/// Returns where the cursor is drawn when it is `offset` bytes into a line.
double x_of(const std::vector<CharacterPlace>& places, Count offset) {
  double x = 0;
  for (const auto& [bytes, start, end] : places) {
    if (offset >= bytes.begin && offset < bytes.end)
      return std::lerp(start, end, real(offset - bytes.begin) / real(bytes.end - bytes.begin));
    if (offset == bytes.end) x = end;
  }
  return x;
}

/// Returns the offset in a line whose cursor is nearest to `x`.
Count offset_at(const std::vector<CharacterPlace>& places, double x) {
  Count length = 0;
  for (const CharacterPlace& place : places) length = std::max(length, place.bytes.end);
  // A click beyond the text means the end of the line, on whichever side its last character is read.
  if (std::ranges::all_of(places, [&](const CharacterPlace& place) { return x > std::max(place.start, place.end); }))
    return length;
  const auto nearest =
      std::ranges::min(places, {}, [&](const CharacterPlace& place) { return std::abs(place.start - x); });
  return std::abs(nearest.start - x) <= std::abs(x_of(places, length) - x) ? nearest.bytes.begin : length;
}

}  // namespace

double Editor::input_width(const Painter& painter, std::string_view text) const {
  const float size = painter.font_size(Font::mono, type_size_);
  return painter.units(painter.font(Font::mono)->CalcTextSizeA(size, FLT_MAX, 0, text.begin(), text.end())).x;
}

double Editor::fit(const Painter& painter, const std::string& text, double width) {
  load(text);
  const double room = width - gutter_width(line_count(text)) - 2 * padding - scrollbar - 2;
  if (!active_) {
    for (type_size_ = largest_type; type_size_ > smallest_type && input_width(painter, buffer_) > room;)
      type_size_ -= 0.8;
  }
  line_height_ = painter.units({0, painter.font_size(Font::mono, type_size_)}).y;
  return real(line_count(text)) * line_height_ + 2 * padding + 3 +
         (input_width(painter, buffer_) > room ? scrollbar : 0);
}

std::optional<Editor::Edit> Editor::show(Widgets& widgets, const Box& box, const std::string& text,
                                         const LineMarks& marks) {
  Painter& painter = widgets.painter;
  widgets.boxes["editor"] = box;
  load(text);
  painter.paint(Rect{box, widgets.theme.paper, {active_ ? widgets.theme.accent : widgets.theme.rule}, 8});
  Box view = box.grown(-1);
  const Box gutter = view.cut_left(gutter_width(line_count(text)));

  const Point origin = widgets.begin_child("editor", view, ImGuiWindowFlags_HorizontalScrollbar);
  const Point least = view.size() - Point{scrollbar, scrollbar};
  view.right = painter.units(ImGui::GetCurrentWindow()->InnerRect.Max).x;
  view.bottom = painter.units(ImGui::GetCurrentWindow()->InnerRect.Max).y;
  // The input is as large as its text, so that it never scrolls by itself.
  const Point size{std::max(input_width(painter, buffer_) + 2 * padding, least.x),
                   std::max(real(line_count(text)) * line_height_ + 2 * padding, least.y)};
  const Point corner =
      painter.units({std::floor(painter.pixels(origin.x + padding)), std::floor(painter.pixels(origin.y + padding))});
  colour_lines(widgets.theme);
  std::optional<Edit> edit = take_input(painter, {origin.x, origin.y, origin.x + size.x, origin.y + size.y}, corner);
  colour_lines(widgets.theme);
  const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows);
  pointed_line_ = hovered   ? static_cast<int>((painter.units(ImGui::GetMousePos()).y - corner.y) / line_height_) + 1
                  : active_ ? static_cast<int>(line_count(std::string_view(buffer_).substr(0, cursor_)))
                            : 0;
  paint_lines(widgets, view, corner, marks);
  follow_cursor(painter, view);
  ImGui::EndChild();
  paint_gutter(widgets, {gutter.left, gutter.top, gutter.right, view.bottom}, corner.y, marks);
  if (const auto alert = marks.alerts.find(pointed_line_); hovered && !active_ && alert != marks.alerts.end())
    widgets.tooltip(alert->second.text);
  return edit;
}

void Editor::load(const std::string& text) {
  if (text == text_) return;
  text_ = text;
  const std::string escaped = escape_bytes(text);
  reload(escaped, end_of_change(buffer_, escaped));
}

void Editor::reload(std::string contents, int cursor) {
  buffer_ = std::move(contents);
  // The cursor must not stand inside a character.
  for (cursor_ = std::min(cursor, static_cast<int>(buffer_.size())); (buffer_[cursor_] & 0xc0) == 0x80;) ++cursor_;
  selection_ = {cursor_, cursor_};
  input_is_stale_ = true;
}

void Editor::colour_lines(const Theme& theme) {
  if (buffer_ == coloured_ && ink_ == theme.keyword && !lines_.empty()) return;
  coloured_ = buffer_;
  ink_ = theme.keyword;
  lines_ = highlighted(show_escapes(buffer_), theme);
  line_starts_ = {0};
  for (Count i = 0; i < std::ssize(buffer_); ++i) {
    if (buffer_[i] == '\n') line_starts_.push_back(i + 1);
  }
}

bool Editor::run_input(const Painter& painter, const Box& area, const Point& corner) {
  // ImGui finds the character under the pointer in unshaped text, so it is shown a pointer over the same character
  // there.
  ImVec2& pointer = ImGui::GetIO().MousePos;
  const ImVec2 real_pointer = pointer;
  const Point at = painter.units(pointer) - corner;
  const bool presses =
      ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
      ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  if (presses && area.contains(at + corner) && at.x > 0 && at.y >= 0 &&
      at.y < real(std::ssize(lines_)) * line_height_) {
    const auto line = static_cast<Count>(at.y / line_height_);
    const Count offset = offset_at(painter.character_places(lines_[line], type_size_), at.x);
    pointer.x =
        painter.pixels(corner.x + input_width(painter, std::string_view(buffer_).substr(line_starts_[line], offset)));
  }

  ImGui::PushFont(painter.font(Font::mono), painter.font_size(Font::mono, type_size_));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {std::floor(painter.pixels(padding)), std::floor(painter.pixels(padding))});
  ImGui::PushStyleVar(ImGuiStyleVar_ScrollbarSize, 0.01F);
  for (const ImGuiCol part : {ImGuiCol_Text, ImGuiCol_TextSelectedBg, ImGuiCol_InputTextCursor})
    ImGui::PushStyleColor(part, 0);
  ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, true);
  const bool changed = ImGui::InputTextMultiline(
      input_id, &buffer_, painter.pixels(area.size()),
      ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoUndoRedo | ImGuiInputTextFlags_NoHorizontalScroll);
  ImGui::PopItemFlag();
  ImGui::PopStyleColor(3);
  ImGui::PopStyleVar(2);
  ImGui::PopFont();
  pointer = real_pointer;
  return changed;
}

std::optional<Editor::Edit> Editor::take_input(const Painter& painter, const Box& area, const Point& corner) {
  const ImGuiID id = ImGui::GetID(input_id);
  if (ImGuiInputTextState* state = std::exchange(input_is_stale_, false) ? ImGui::GetInputTextState(id) : nullptr) {
    state->WantReloadUserBuf = true;
    state->ReloadSelectionStart = state->ReloadSelectionEnd = cursor_;
  }
  // ImGui would take Escape to mean that all the typing is to be thrown away.
  if (ImGui::GetActiveID() == id && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();
  const Count edit_start = selection_.begin;
  const bool changed = run_input(painter, area, corner);

  const ImGuiInputTextState* state = ImGui::GetInputTextState(id);
  const bool was_active = std::exchange(active_, ImGui::GetActiveID() == id);
  if (active_ && state != nullptr) {
    cursor_ = state->GetCursorPos();
    const auto [first, last] = std::minmax({state->GetSelectionStart(), state->GetSelectionEnd()});
    selection_ = first < last ? Range{first, last} : Range{cursor_, cursor_};
  }
  if (!was_active) followed_cursor_ = cursor_;
  if (!changed || buffer_ == coloured_) return std::nullopt;
  if (unescape_bytes(buffer_).size() > longest_text) {
    reload(coloured_, static_cast<int>(edit_start));
    return Edit{text_, "That would make the source longer than 1 MiB."};
  }

  Edit edit{buffer_};
  int cursor = std::min(cursor_, static_cast<int>(buffer_.size()));
  const bool pasted = ImGui::IsKeyPressed(ImGuiKey_V) ? ImGui::GetIO().KeyCtrl : ImGui::IsKeyPressed(ImGuiKey_Insert);
  if (const char* clipboard = pasted ? ImGui::GetClipboardText() : nullptr) {
    Cleaned cleaned = cleaned_paste(buffer_, {std::min<Count>(edit_start, cursor), cursor});
    cursor = std::max(cursor + static_cast<int>(cleaned.text.size()) - static_cast<int>(buffer_.size()), 0);
    edit = {std::move(cleaned.text), std::move(cleaned.note),
            kernels_in(clipboard) > 0 && kernels_in(clipboard) == kernels_in(buffer_)};
  } else if (buffer_.size() == coloured_.size() + 1) {
    indent(edit.text, cursor);
  }
  text_ = edit.text = unescape_bytes(edit.text);
  if (std::string escaped = escape_bytes(text_); escaped != buffer_) reload(std::move(escaped), cursor);
  return edit;
}

Point Editor::cursor_place(const Painter& painter) const {
  const Count line = std::ranges::upper_bound(line_starts_, cursor_) - line_starts_.begin() - 1;
  return {x_of(painter.character_places(lines_[line], type_size_), cursor_ - line_starts_[line]),
          real(line) * line_height_};
}

void Editor::follow_cursor(const Painter& painter, const Box& view) {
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
  const Point at = cursor_place(painter);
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
        for (const Span& span : lines_[i])
          used += widgets.painter.units({widgets.painter.width_of(span, type_size_), 0}).x;
        draw_line_note(pen, note->second, row, std::min(used, row.width()), type_size_);
      }
      if (active_) paint_selection(pen, widgets.painter, i, {origin.x, row.top, row.right, row.bottom});
      pen.add(Text{lines_[i], {origin.x, row.centre().y + 0.6}, type_size_});
    }
    if (!active_) return;
    const Point cursor = origin + cursor_place(widgets.painter);
    pen.add(Rect{.box = {cursor.x, cursor.y, cursor.x + 1, cursor.y + line_height_}, .fill = pen.theme.ink});
  });
}

void Editor::paint_selection(Pen& pen, const Painter& painter, Count line, const Box& row) const {
  constexpr double line_end_width = 4;
  const Range selected{selection_.begin - line_starts_[line], selection_.end - line_starts_[line]};
  if (selected.begin == selected.end || selected.end <= 0) return;
  const auto tint = [&](double from, double to) {
    pen.add(Rect{.box = {row.left + from, row.top, row.left + to, row.bottom}, .fill = pen.theme.accent.faded(0.25)});
  };
  Count length = 0;
  double width = 0;
  for (const auto& [bytes, start, end] : painter.character_places(lines_[line], type_size_)) {
    const auto [left, right] = std::minmax(start, end);
    if (bytes.begin < selected.end && bytes.end > selected.begin && left < right) tint(left, right);
    length = std::max(length, bytes.end);
    width = right;
  }
  if (selected.begin <= length && selected.end > length) tint(width, width + line_end_width);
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
