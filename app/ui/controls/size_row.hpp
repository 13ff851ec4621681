#pragma once

#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

inline constexpr double row_name_width = 66;
inline constexpr double number_field_width = 88;

struct SizeRow {
  std::string id;
  std::string name;
  Count value;
  /// The slider ends here, but the field takes larger values.
  Count limit;
  bool blamed = false;
};

/// Moves `value` by one, or to the next of `stops` while Shift is held.
Count stepped(const std::vector<Count>& stops, Count value, int step);

/// Shows a slider that snaps to round values, and a field. Returns the new value, if the user chose one.
std::optional<Count> size_row(const Context& context, const SizeRow& row, Box box);

}  // namespace gridscope::ui
