#pragma once

#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

inline constexpr double row_name_width = 66;
inline constexpr double number_field_width = 88;

struct SizeRow {
  std::string id;
  std::string name;
  Count value;
  /// Where the slider ends. More may be typed.
  Count limit;
  bool blamed;
};

/// By one, or with Shift held to the next of `stops`.
Count stepped(const std::vector<Count>& stops, Count value, int step);

/// One number, with a slider that snaps to round values, a typed field, and steps by the arrow keys. Returns the new
/// value, if there is one.
std::optional<Count> size_row(Widgets& widgets, Workspace& workspace, const SizeRow& row, Box box);

}  // namespace gridscope::ui
