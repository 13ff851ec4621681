#pragma once

// The window's controls. Each is given its box in a figure's units, takes its behaviour from ImGui, and is painted with
// a figure's shapes, so that controls and picture look alike at any scale.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/draw/pen.hpp"
#include "app/ui/gl/painter.hpp"

namespace gridscope::ui {

inline constexpr double control_height = 30;
inline constexpr double control_text = 14.5;

struct MenuItem {
  Span label;
  /// Shown at the right.
  std::string remark;
  bool enabled = true;
};

struct TextEdit {
  bool changed = false;
  bool entered = false;
  bool active = false;
  /// +1 or -1 for the up and down keys.
  int step = 0;
};

class Widgets {
 public:
  Widgets(Painter& painter_to_use, const Fonts& fonts_to_use, const Theme& colours)
      : painter(painter_to_use), fonts(fonts_to_use), theme(colours) {}

  Painter& painter;
  const Fonts& fonts;
  Theme theme;
  /// Where each control is in this frame, by its id.
  std::map<std::string, Box> boxes;

  /// Paints what `draw(pen)` adds.
  void draw(const auto& with_pen) {
    Figure figure;
    Pen pen(figure, fonts, theme);
    with_pen(pen);
    painter.paint(figure);
  }
  /// What `with_pen(pen)` returns, with nothing painted.
  double measured(const auto& with_pen) const {
    Figure scratch;
    Pen pen(scratch, fonts, theme);
    return with_pen(pen);
  }
  /// Shrinks to fit the box.
  void label(const Box& box, const Span& span, Align align = Align::left, double size = control_text);
  /// For the last control, after the pointer has rested on it.
  void tooltip(const std::string& text) const;
  /// An area that takes the pointer and paints nothing. Returns whether it was clicked.
  bool area(const std::string& id, const Box& box, int flags = 0);

  bool button(const std::string& id, const Box& box, const std::string& text, bool primary = false);
  /// A small button that stays lit while it is `on`.
  bool chip(const std::string& id, const Box& box, const std::string& text, bool on);
  double chip_width(const std::string& text) const;
  /// The closed face of a menu.
  bool opener(const std::string& id, const Box& box, const Span& shown);
  bool toggle(const std::string& id, const Box& box, bool on);
  /// These return what the user chose, if that is new.
  std::optional<int> segments(const std::string& id, const Box& box, std::span<const std::string> names, int current);
  std::optional<int> menu(const std::string& id, const Box& box, const Span& shown, std::span<const MenuItem> items,
                          int current);
  /// From 0 to 1.
  std::optional<double> slider(const std::string& id, const Box& box, double position);
  TextEdit text_field(const std::string& id, const Box& box, std::string& text, bool wrong, const char* hint = "");
  /// A card over everything else that asks for a line of text. Returns whether the user confirmed it, once they answer.
  std::optional<bool> question(const std::string& title, const Box& box, std::string& text);

 private:
  void frame(const Box& box, const Colour& border, double width = 1);
};

/// Sets ImGui's own style, for the little that it draws itself.
void apply_style(const Theme& theme, double unit);

}  // namespace gridscope::ui
