#pragma once

// Several parts of a figure share these sizes. All are in a figure's units.

namespace gridscope {

namespace text_size {
inline constexpr double heading = 16;
inline constexpr double body = 14;
inline constexpr double remark = 13.5;
inline constexpr double label = 13;
/// This size is for the number in a small cell, and for the labels along a plane's axes.
inline constexpr double index = 12.5;
/// This size is for the numbers along a row of lanes or the side of a plot.
inline constexpr double tick = 11.5;
/// Text that does not fit shrinks to this size, and is then cut short.
inline constexpr double least = 11;
}  // namespace text_size

inline constexpr double heading_height = 30;
/// A heading takes less room when a row of small labels follows it.
inline constexpr double tight_heading_height = 26;
/// This gap separates two parts of a view, one above the other.
inline constexpr double part_gap = 14;
/// This gap separates the name of a row from its first cell.
inline constexpr double name_gap = 12;
/// Text in a cell leaves this much of the cell's width free.
inline constexpr double cell_padding = 4;

}  // namespace gridscope
