#pragma once

// Each of the window's controls is given its box in a figure's units, takes its behaviour from ImGui, and is painted
// with a figure's shapes, so that controls and picture look alike at any scale.

#include <map>
#include <optional>
#include <span>
#include <string>

#include "app/draw/pen.hpp"
#include "app/ui/gl/painter.hpp"
#include "app/ui/widgets/sizes.hpp"

namespace gridscope::ui {

enum class Emphasis : std::uint8_t { plain, primary };

struct FieldStyle {
  bool wrong = false;
  /// The field shows its hint while it is empty.
  const char* hint = "";
};

struct MenuItem {
  Span label;
  /// The remark stands at the right end of the row.
  std::string remark;
  bool enabled = true;
};

struct FieldInput {
  bool changed = false;
  bool entered = false;
  bool active = false;
  /// The step is 1 for the up key and -1 for the down key.
  int step = 0;
};

class Widgets {
 public:
  Painter& painter;
  const Fonts& fonts;
  Theme theme;
  /// This says where each control is in this frame, by its id.
  std::map<std::string, Box> boxes;

  /// Paints what `with_pen(pen)` adds.
  void draw(const auto& with_pen) {
    Figure figure;
    Pen pen(figure, fonts, theme);
    with_pen(pen);
    painter.paint(figure);
  }
  /// Returns what `with_pen(pen)` returns, and paints nothing.
  double measured(const auto& with_pen) const {
    Figure scratch;
    Pen pen(scratch, fonts, theme);
    return with_pen(pen);
  }
  Span plain(std::string text) const { return {std::move(text), Font::sans, theme.ink}; }
  Span bold(std::string text) const { return {std::move(text), Font::sans_bold, theme.ink}; }
  Span muted(std::string text) const { return {std::move(text), Font::sans, theme.muted}; }

  void fill(const Box& box, const Colour& colour, double radius = 0) {
    painter.paint(Rect{.box = box, .fill = colour, .radius = radius});
  }
  /// The text shrinks to fit the box.
  void label(const Box& box, const Span& span, Align align = Align::left, double size = control_text);
  void heading(const Box& box, std::string text) { label(box, bold(std::move(text)), Align::left, heading_text); }
  /// Shows `text` when the pointer has rested on the last control.
  void tooltip(const std::string& text) const;
  /// An area takes the pointer and paints nothing. Returns whether it was clicked.
  bool area(const std::string& id, const Box& box, int flags = 0);

  /// Starts a part that scrolls, until `ImGui::EndChild`. Returns where its contents start.
  Point begin_child(const char* id, const Box& box, int flags = 0) const;
  void place_next_window(const Box& box) const;

  bool button(const std::string& id, const Box& box, const std::string& text, Emphasis emphasis = Emphasis::plain);
  double button_width_for(const std::string& text) const;
  /// A chip is a small button that stays lit while it is `on`.
  bool chip(const std::string& id, const Box& box, const std::string& text, bool on);
  double chip_width(const std::string& text) const;
  /// An opener looks like a closed menu.
  bool opener(const std::string& id, const Box& box, const Span& shown);
  bool toggle(const std::string& id, const Box& box, bool on);
  /// These return what the user chose, if that is new.
  std::optional<int> segments(const std::string& id, const Box& box, std::span<const std::string> names, int current);
  std::optional<int> menu(const std::string& id, const Box& box, const Span& shown, std::span<const MenuItem> items,
                          int current);
  /// Positions go from 0 to 1.
  std::optional<double> slider(const std::string& id, const Box& box, double position);
  FieldInput text_field(const std::string& id, const Box& box, std::string& text, const FieldStyle& style = {});

 private:
  void frame(const Box& box, const Colour& border);
};

/// Sets ImGui's own style, for the little that it draws itself.
void apply_style(const Theme& theme, double unit);

}  // namespace gridscope::ui
