#pragma once

// These sizes are in layout units, which are pixels in a window of 1600 × 900.

#include "app/base/geometry.hpp"

namespace gridscope::ui {

inline constexpr double tiny_text = 12;
inline constexpr double caption_text = 13;
inline constexpr double small_text = 13.5;
inline constexpr double body_text = 14;
inline constexpr double control_text = 14.5;
inline constexpr double message_text = 15;
inline constexpr double heading_text = 15.5;
/// A line of a paragraph is this many times as high as its text size.
inline constexpr double line_spacing = 1.3;

inline constexpr double row_gap = 3;
inline constexpr double tiny_gap = 4;
inline constexpr double chip_gap = 5;
inline constexpr double small_gap = 6;
inline constexpr double button_gap = 8;
inline constexpr double control_gap = 10;
inline constexpr double section_gap = 12;
inline constexpr double card_padding = 14;
inline constexpr double group_gap = 16;
inline constexpr double sidebar_margin = 18;
inline constexpr double card_margin = 20;
inline constexpr double stage_margin = 28;

inline constexpr double list_row_height = 19;
inline constexpr double chip_height = 25;
inline constexpr double low_control_height = 28;
inline constexpr double control_height = 30;
inline constexpr double tall_control_height = 32;
inline constexpr double bar_height = 52;

inline constexpr double copy_button_width = 58;
inline constexpr double narrow_button_width = 64;
inline constexpr double button_width = 70;
inline constexpr double wide_button_width = 76;
inline constexpr double long_button_width = 130;

inline constexpr double control_radius = 7;
inline constexpr double card_radius = 10;
inline constexpr double thick_border = 1.5;

/// These say how strongly the accent colour shows behind a row.
inline constexpr double faint_tint = 0.07;
inline constexpr double strong_tint = 0.14;

/// Each of these cuts a strip off one side of `box` and returns it, and then cuts off a gap.
constexpr Box take_left(Box& box, double width, double gap) {
  const Box strip = box.cut_left(width);
  box.left += gap;
  return strip;
}
constexpr Box take_right(Box& box, double width, double gap) {
  const Box strip = box.cut_right(width);
  box.right -= gap;
  return strip;
}
constexpr Box take_top(Box& box, double height, double gap) {
  const Box strip = box.cut_top(height);
  box.top += gap;
  return strip;
}

/// Returns `box` with `x` taken off its left and right sides, and `y` off its top and bottom.
constexpr Box inset(const Box& box, double x, double y) {
  return {box.left + x, box.top + y, box.right - x, box.bottom - y};
}

/// Returns a row for controls in the middle of `bar`.
constexpr Box row_in(const Box& bar, double margin, double height = control_height) {
  return Box::around(bar.centre(), bar.width() - 2 * margin, height);
}

}  // namespace gridscope::ui
