#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/base/dim3.hpp"
#include "app/source/syntax.hpp"

namespace gridscope {

/// Returns a usual value for a name that the source uses and does not define, such as 16 for `TILE_WIDTH`. Returns
/// nothing unless the name is used as a whole-number constant, or if it looks like a slip for another name.
std::optional<Count> value_for_missing(std::string_view name, const Syntax& syntax);

}  // namespace gridscope
